import { Markup } from "./markup.js";

export const STYLE = new Markup(`
:root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --ink: #1b2330; --quiet: #5d6878; --line: #e0e4ea;
  --repaired: #3574d4; --bounced: #e08a1e; --good: #17794a; --bad: #c2332b; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12161c; --card: #1b212a; --ink: #e4e8ee; --quiet: #9aa5b4; --line: #313a47;
    --repaired: #6ba1f2; --bounced: #f0a94b; --good: #56c98f; --bad: #f58078; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 1120px; margin: auto; padding: 28px 16px; }
h1 { margin: 0; font-size: 24px; }
h2 { margin: 0 0 10px; font-size: 16px; }
h3 { margin: 20px 0 6px; font-size: 14px; }
h4 { margin: 0; font-size: 14px; }
p { margin: 8px 0 0; }
header p { margin: 0 0 18px; }
a { color: var(--repaired); text-decoration: none; }
a:hover { text-decoration: underline; }
code { padding: 1px 6px; border-radius: 4px; background: var(--page); font: 12px ui-monospace, monospace; user-select: all; }
pre { margin: 6px 0 0; padding: 8px 12px; border-radius: 6px; background: var(--page); font: 12px/1.5 ui-monospace, monospace; white-space: pre-wrap; user-select: all; }
summary { cursor: pointer; }
.quiet, dt, time, .more > summary { color: var(--quiet); }
.card { margin-bottom: 12px; padding: 16px 20px; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 0 12px; color: var(--quiet); }
.tiles b { display: block; color: var(--ink); font-size: 24px; line-height: 1.2; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr)); gap: 0 36px; scroll-margin-top: 64px; }
.more > summary { padding: 8px 0; }
.model > summary b { margin-right: 8px; font-size: 16px; }
.findings { margin: 0; padding: 0; list-style: none; }
.findings li { margin-top: 10px; padding-left: 12px; border-left: 3px solid var(--line); }
.findings .problem { border-color: var(--bad); }
.tag { padding: 0 8px; border: 1px solid; border-radius: 10px; color: var(--quiet); font-size: 12px; font-weight: 500; }
.helps { color: var(--good); }
.harms { color: var(--bad); }
.scroll { overflow-x: auto; }
table { width: 100%; min-width: 640px; border-collapse: collapse; }
th, td { padding: 6px 20px 6px 0; text-align: left; }
th:last-child, td:last-child { padding-right: 0; }
th { color: var(--quiet); font-size: 12px; font-weight: 500; white-space: nowrap; }
td { border-top: 1px solid var(--line); }
.figure { width: 1%; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.model table { width: auto; min-width: 560px; }
.model .figure { width: auto; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 14px; margin: 0; }
dd { margin: 0; }
.rule { margin-top: 8px; padding: 12px 16px; border: 1px solid var(--line); border-radius: 8px; }
blockquote { margin: 2px 0 10px; color: var(--quiet); font: 12px/1.5 ui-monospace, monospace; white-space: pre-wrap; }
.life { display: flex; flex-wrap: wrap; gap: 0 16px; margin: 4px 0 0; padding: 0; list-style-position: inside; font-size: 12px; }
.legend { margin-left: 6px; color: var(--quiet); font-size: 12px; font-weight: 400; white-space: nowrap; }
.legend i { display: inline-block; width: 9px; height: 9px; margin: 0 4px 0 8px; border-radius: 2px; }
.repaired { fill: var(--repaired); background: var(--repaired); }
.bounced { fill: var(--bounced); background: var(--bounced); }
.chart { padding-left: 40px; }
svg { display: block; width: 100%; overflow: visible; }
svg text { fill: var(--quiet); font-size: 11px; }
.spark { width: 120px; }
.grid { stroke: var(--line); }
.foot { fill: var(--quiet); opacity: 0.45; }
.pin line, .even { stroke: var(--ink); stroke-dasharray: 2 2; }
.pin circle, .interval circle { fill: var(--ink); }
.pin text { fill: var(--card); font-weight: 600; }
.interval { max-width: 380px; margin-top: 10px; }
.range { stroke: var(--ink); stroke-width: 3; stroke-linecap: round; }
`);
