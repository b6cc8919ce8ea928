#pragma once

// The report's style sheet.

#include <string_view>

namespace accrete::detail {

inline constexpr std::string_view report_style = R"css(
* { box-sizing: border-box; print-color-adjust: exact }
body { margin: 0 auto; padding: 32px clamp(14px, 4vw, 40px) 48px; max-width: 1180px; color: #1c2430;
  background: #fff; font: 15px/1.5 system-ui, "Segoe UI", Helvetica, Arial, sans-serif;
  overflow-wrap: break-word; font-variant-numeric: tabular-nums }
h1 { margin: 0; font-size: clamp(21px, 4vw, 28px); line-height: 1.25 }
h2 { margin: 36px 0 8px; padding-top: 18px; border-top: 1px solid #dde2e9; font-size: 19px }
h3 { margin: 22px 0 8px; font-size: 16px }
h2, h3 { break-after: avoid }
p, ul { margin: 8px 0; max-width: 920px }
ul { padding-left: 20px }
.remark { color: #5a6575; font-size: 13.5px }
.warning { margin: 14px 0; padding: 9px 14px; border-left: 4px solid #ea580c; background: #fff5ec }

.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: clamp(12px, 3.2vw, 14px) }
th, td { padding: 4.5px 0 4.5px clamp(8px, 2.5vw, 32px); border-bottom: 1px solid #e8ebf0;
  text-align: right; white-space: nowrap }
th { color: #5a6575; font-weight: 600; white-space: normal; vertical-align: bottom }
tr > :first-child { padding-left: 0; text-align: left; white-space: normal }
.matrix td, .matrix th { padding: 7px clamp(4px, 1.2vw, 11px); border: 1px solid #fff; text-align: center }
.matrix th:first-child { text-align: right }

.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(290px, 100%), 1fr));
  gap: 18px 30px; margin: 10px 0 }
figure { margin: 0; min-width: 0; break-inside: avoid }
figcaption { margin-bottom: 4px; font-size: 13.5px; font-weight: 600 }
@media (min-width: 720px) { [data-plot=confusion], [data-plot=ranges] { grid-column: span 2 } }
.legend span { display: inline-block; margin-right: 18px; font-size: 13.5px }
.legend i { display: inline-block; width: 16px; height: 4px; margin: 0 6px 3px 0; background: currentColor }

svg { display: block; width: 100%; max-width: 480px }
text { fill: #5a6575; font-size: 11px }
.strong { fill: #1c2430; font-size: 12.5px }
.middle { text-anchor: middle }
.end { text-anchor: end }
rect { fill: currentColor }
path { fill: none; stroke: currentColor; stroke-linecap: round; stroke-linejoin: round }
.grid { color: #edf0f4 }
.frame { color: #a9b2bf }
.ideal { color: #1c2430; stroke-width: .8 }
.interval { color: #94a3b8; opacity: .3; stroke-width: .8 }
.band { fill: #2563eb; opacity: .13; stroke: none }
.line { stroke-width: 2 }
.dashed { stroke-width: 1.4; stroke-dasharray: 3 4 }
.dots { stroke-width: 7 }
.cloud { stroke-width: 3.2; opacity: .8 }
.plain { color: #b4bdca }
.c0 { color: #2563eb } .c1 { color: #ea580c } .c2 { color: #059669 } .c3 { color: #c026d3 }
.c4 { color: #ca8a04 } .c5 { color: #0891b2 } .c6 { color: #be123c } .c7 { color: #65a30d }
.c8 { color: #78350f } .c9 { color: #475569 }
)css";

}  // namespace accrete::detail
