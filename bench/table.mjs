// The results as one Markdown table, aligned for a terminal.
import { amount, COLUMNS } from './rows.mjs'

const RESULTS = new Map([
  [true, 'met'],
  [false, 'MISSED'],
])

export function table(rows) {
  const columns = Object.keys(COLUMNS).filter((name) => rows.some(({ values }) => name in values))
  const head = ['What', 'Input', ...columns.map((name) => COLUMNS[name]), 'Target', 'Result']
  const body = rows.map(({ what, input = '', unit = '', values, target = '', met }) => [
    what,
    input,
    ...columns.map((name) => amount(values[name], unit)),
    target,
    RESULTS.get(met) ?? '',
  ])
  const widths = head.map((_, index) => Math.max(...[head, ...body].map((cells) => cells[index].length)))
  const isFigure = (index) => index >= 2 && index < 2 + columns.length
  const pad = (cell, index) => (isFigure(index) ? cell.padStart(widths[index]) : cell.padEnd(widths[index]))
  const rule = widths.map((width, index) => '-'.repeat(width - 1) + (isFigure(index) ? ':' : '-'))
  return [head, rule, ...body].map((cells) => `| ${cells.map(pad).join(' | ')} |`).join('\n')
}
