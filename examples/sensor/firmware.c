/* The device's side. It has no drivers, so the readings and the display are plain variables. */
#include "gas.h"

#if GAS_CHECKED_FLASH > 3 * 1024 || GAS_STACK > 1024
#error "The calibration has outgrown its share of the device."
#endif

volatile float adc = 2400, celsius = 21, humidity = 45;
volatile float shown_ppm, shown_margin;

/* Returns whether there was anything to show. */
static int measure(void) {
  float x[GAS_INPUTS], ppm, low, high;
  x[GAS_IN_ADC] = adc;
  x[GAS_IN_CELSIUS] = celsius;
  x[GAS_IN_HUMIDITY] = humidity;
  if (gas_check(x).trust != GAS_OK) return 0;
  gas_interval(x, &ppm, &low, &high);
  shown_ppm = ppm;
  shown_margin = (high - low) / 2;
  return 1;
}

int main(void) {
  if (gas_self_test() != 0 || !measure()) return 1;
  adc = 0; /* A broken wire must not give a reading. */
  return measure();
}
