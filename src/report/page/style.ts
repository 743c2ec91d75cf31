export const STYLE = `
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 70rem; margin: 0 auto; padding: 0 1rem 4rem; overflow-wrap: break-word }
h1 { line-height: 1.2 } h2 { margin-top: 2.2rem; border-bottom: 1px solid #ccc } h3 { margin-bottom: .3rem }
p, ul { max-width: 54rem } ul { padding-left: 1.2rem } li { margin: .35rem 0 } code { overflow-wrap: anywhere }
[hidden] { display: none !important }
header { position: sticky; top: 0; z-index: 1; background: #fff }
html { scroll-padding-top: 6rem }
.caveat { border-left: 4px solid #e69f00; background: #fff8e8; padding: .6rem .9rem }
.simulated { max-width: none; margin: 0; background: #8a1c00; color: #fff; padding: .4rem .9rem; font-weight: bold }
.controls { display: flex; flex-wrap: wrap; gap: .4rem 1.2rem; padding: .5rem 0; font-size: .9rem }
.filters { border-bottom: 1px solid #ccc }
label { display: flex; align-items: center; gap: .4rem; max-width: 100%; white-space: nowrap }
select, input { font: inherit; min-width: 0; max-width: 20rem } input[type=number] { width: 5rem } input[type=range] { width: 16rem }
output { font-weight: 600 }
.scroll { overflow-x: auto; margin: .6rem 0 } #trials .scroll { max-height: 28rem } #trials td { overflow-wrap: anywhere; min-width: 4.5rem }
table { border-collapse: collapse; font-size: .85rem }
th, td { text-align: left; vertical-align: top; padding: .3rem .8rem .3rem 0; border-bottom: 1px solid #e2e2e2 }
th { vertical-align: bottom; border-bottom-color: #777; white-space: nowrap; position: sticky; top: 0; background: #fff }
.number { white-space: nowrap; font-variant-numeric: tabular-nums } .number small { display: block; color: #595959 }
.figures { display: flex; flex-wrap: wrap; gap: 1.2rem 1rem }
figure { margin: 0; max-width: 100% } figure svg { display: block; max-width: 100%; height: auto }
figcaption { font-size: .85rem; color: #595959; width: 0; min-width: 100% }
summary { cursor: pointer; margin: .6rem 0; color: #005a8e }
@media screen and (max-width: 40rem) { header { position: static } table { width: max-content } td { max-width: 14rem } figure div { overflow-x: auto } figure.wide svg { max-width: none } }
@media print {
  body { font-size: 11px } table, figcaption { font-size: 8px } th { white-space: normal } td { overflow-wrap: anywhere }
  figure, tr { break-inside: avoid } figure:not(.wide) { max-width: 31% } h2, h3 { break-after: avoid }
  header, th { position: static } .scroll { overflow: visible } .on-screen, .filters, #threshold { display: none }
  .simulated { position: fixed; bottom: 0; right: 0; padding: 0 .3rem; color: #8a1c00; background: #fff }
}
`;
