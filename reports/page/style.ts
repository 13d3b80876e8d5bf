const LIGHT = `color-scheme: light;
  --page: #f5f6f8; --card: #fff; --ink: #171b24; --muted: #5f6878; --line: #e3e6ec; --grid: #edeff3;
  --problem: #d1343f; --caution: #b87500; --note: #2f6bdb; --heat: #1747b5;
  --c0: #2f6bdb; --c1: #e8862a; --c2: #1a9e7f; --c3: #d6455d; --c4: #8557d6;
  --c5: #20a4cf; --c6: #b8a016; --c7: #d664b4; --c8: #5d9a2f; --c9: #7d8799;`;

const DARK = `color-scheme: dark;
  --page: #0e1117; --card: #171b24; --ink: #e8ebf1; --muted: #98a2b3; --line: #272d3a; --grid: #222835;
  --problem: #ff7078; --caution: #f0b23e; --note: #6ea1ff; --heat: #7db0ff;
  --c0: #6ea1ff; --c1: #f5a352; --c2: #3fc9a6; --c3: #f5778b; --c4: #ae8cf5;
  --c5: #4fc8ed; --c6: #dcc545; --c7: #ee8fd2; --c8: #8cc95c; --c9: #8e98aa;`;

export const PALETTE_SIZE = 10;

export const STYLE = `
:root { ${LIGHT} }
@media screen and (prefers-color-scheme: dark) { :root { ${DARK} } }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 32px 24px 56px; max-width: 1240px; background: var(--page); color: var(--ink);
  font: 14px/1.5 Inter, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif;
  font-variant-numeric: tabular-nums; overflow-wrap: anywhere; print-color-adjust: exact; }
h1, h2, h3, p, dl, dd, ul, figure { margin: 0; padding: 0; }
h1 { font-size: 28px; line-height: 1.25; letter-spacing: -0.02em; }
h2 { margin: 32px 0 12px; font-size: 18px; letter-spacing: -0.01em; break-after: avoid; }
h2 small { margin-left: 12px; font-size: 12.5px; font-weight: 400; letter-spacing: 0; color: var(--muted); }
h3 { font-size: 14px; }
header { margin-bottom: 20px; }
.brand { color: var(--note); font-size: 12px; font-weight: 700; letter-spacing: 0.1em; text-transform: uppercase; }
.muted, dt, figcaption p, .legend, th { color: var(--muted); }
.card, .findings { background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.card { padding: 14px 16px; min-width: 0; break-inside: avoid; }
.findings { list-style: none; padding: 4px 16px; font-size: 15px; }
.findings li { position: relative; padding: 9px 0 9px 28px; }
.findings li + li { border-top: 1px solid var(--grid); }
.findings li::before { content: "i"; position: absolute; left: 0; top: 11px; width: 18px; border-radius: 50%;
  background: var(--note); color: var(--card); font-size: 12px; font-weight: 700; line-height: 18px; text-align: center; }
.findings .caution::before { content: "!"; background: var(--caution); }
.findings .problem::before { content: "×"; background: var(--problem); }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)); gap: 12px; margin-top: 12px; }
.tiles dt, .tiles dd + dd { font-size: 12.5px; color: var(--muted); }
.tiles dt + dd { font-size: 26px; font-weight: 650; line-height: 1.3; letter-spacing: -0.02em; }
.cards { display: flex; flex-wrap: wrap; gap: 12px; }
.cards > * { flex: 1 1 460px; }
.cards > .wide { flex-basis: 100%; }
figcaption { display: grid; grid-template-columns: 1fr auto; align-items: center; gap: 0 12px; margin-bottom: 10px; }
figcaption h3 { line-height: 26px; }
figcaption p { grid-column: 1 / -1; font-size: 12.5px; }
select { max-width: 260px; height: 26px; padding: 0 6px; border: 1px solid var(--line); border-radius: 6px;
  background: var(--page); color: inherit; font: inherit; font-size: 12.5px; }
.plot { position: relative; }
.plot:empty { height: 220px; }
.uplot { font: inherit; }
.u-select { background: color-mix(in srgb, var(--note) 16%, transparent); }
.u-hz .u-cursor-x { border-right: 1px solid var(--muted); opacity: 0.6; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin-top: 6px; list-style: none; font-size: 12.5px; }
.swatch { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 3px; background: currentColor; }
.swatch.line, .swatch.dashed, .swatch.points { width: 16px; height: 0; border-top: 2px solid; border-radius: 0; background: none; vertical-align: middle; }
.swatch.dashed { border-top-style: dashed; }
.swatch.ramp { width: 90px; margin: 0 6px; background: linear-gradient(90deg, var(--grid), var(--heat)); }
.tip { position: absolute; z-index: 5; top: 0; width: max-content; max-width: 320px; padding: 6px 10px; pointer-events: none;
  background: var(--card); border: 1px solid var(--line); border-radius: 8px; box-shadow: 0 4px 16px #0003; font-size: 12px; }
.tip p { display: flex; align-items: center; }
.tip b { margin-left: auto; padding-left: 16px; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 13px; overflow-wrap: normal; }
th { font-size: 12px; font-weight: 500; white-space: nowrap; }
th, td { padding: 6px 10px; text-align: left; }
th:first-child, td:first-child { padding-left: 0; }
th:last-child, td:last-child { padding-right: 0; }
td { border-top: 1px solid var(--grid); }
.facts tr:first-child td { border: 0; }
.facts tr + tr th { border-top: 1px solid var(--grid); }
.figure { text-align: right; white-space: nowrap; }
.causes { display: grid; grid-template-columns: fit-content(25%) 1fr auto; align-items: center; gap: 7px 14px; margin-bottom: 12px; font-size: 13px; }
.causes + .scroll td, .causes + .scroll th { padding-block: 2px; }
.bar { display: flex; gap: 1px; height: 16px; min-width: 2px; border-radius: 4px; overflow: hidden; }
@media print {
  body { max-width: none; padding: 0; background: none; }
  h2 small { display: none; }
  select { appearance: none; border: 0; background: none; text-align: right; }
  .cards { display: block; }
  .cards > * { margin-top: 10px; }
  .uplot, .u-wrap, .uplot canvas { width: 100% !important; height: auto !important; }
  .u-over, .u-under, .u-axis { display: none; }
  table { font-size: 10px; }
}
`;
