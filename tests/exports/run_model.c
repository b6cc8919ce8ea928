/* Reads rows of doubles from one file, and writes to another what an exported model makes of them.
   The command line defines HEADER, and model(x) and MODEL(x) to put the model's name before x. */
#include <stdio.h>

#include HEADER

static void put(FILE* file, const model(real) * numbers, int count) {
  for (int k = 0; k < count; ++k) {
    const double number = (double)numbers[k];
    fwrite(&number, sizeof number, 1, file);
  }
}

int main(int argc, char** argv) {
  FILE* in = argc == 3 ? fopen(argv[1], "rb") : NULL;
  FILE* out = in ? fopen(argv[2], "wb") : NULL;
  double row[MODEL(INPUTS)];
  if (!out) return 2;
  while (fread(row, sizeof row, 1, in) == 1) {
    model(real) x[MODEL(INPUTS)], value[MODEL(OUTPUTS)], head[4] = {0};
    model(result) result;
    for (int i = 0; i < MODEL(INPUTS); ++i) x[i] = (model(real))row[i];
    model(predict)(x, value);
    model(evaluate)(x, &result);
    head[0] = (model(real))result.status.trust;
    head[1] = (model(real))result.status.input;
    head[2] = result.status.distance;
#if MODEL(CLASSIFIES)
    head[3] = model(label)(result.value);
#endif
    put(out, head, 4);
    put(out, value, MODEL(OUTPUTS));
#if MODEL(HAS_INTERVALS)
    put(out, result.low, MODEL(OUTPUTS));
    put(out, result.high, MODEL(OUTPUTS));
#else
    put(out, result.value, MODEL(OUTPUTS));
    put(out, result.value, MODEL(OUTPUTS));
#endif
    for (int m = 0; m < MODEL(OUTPUTS); ++m) put(out, result.jacobian[m], MODEL(INPUTS));
  }
  fclose(in);
  return fclose(out) != 0 || model(self_test)() != 0;
}
