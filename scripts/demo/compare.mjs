// Plays the conversation with and without the plugin, and sets the requests side by side.
import { converse, mainRequests, systemText, uncachedChars, userTexts } from '../../__tests__/lab/index.mjs'
import { check, STEPS } from './conversation.mjs'

/** @typedef {import('../../__tests__/lab/index.mjs').Request} Request */

const LABELS = STEPS.flatMap((step) => step.label ?? [])
const EXCERPT_LINES = 7
const EXCERPT_COLUMNS = 100

export async function compare() {
  const runs = await Promise.all([false, true].map((plugin) => converse({ plugin, steps: STEPS })))
  runs.forEach(check)
  const [bare, ours] = runs.map((run) => mainRequests(run))
  /** @param {string} label */
  const reminderAt = (label) => {
    const reminder = userTexts(ours[LABELS.indexOf(label)]).findLast((text) => text.startsWith('<system-reminder'))
    if (!reminder) throw new Error(`The plugin sent no reminder. The host printed:\n${runs[1].output}`)
    return excerpt(reminder)
  }
  return [
    'Characters in each request. "Uncached" is all that follows the first difference from the request before.',
    table(bare, ours),
    'With the plugin, the system prompt is always:',
    excerpt(systemText(ours[0])),
    'The rest arrives in a message before the first question, and again after the compaction:',
    reminderAt('First turn'),
    'When plan mode ends, only this is added:',
    reminderAt('Plan mode off'),
    'To try it in the web page: npm start -- --web',
  ].join('\n\n')
}

/**
 * @param {Request[]} bare
 * @param {Request[]} ours
 */
function table(bare, ours) {
  const figures = LABELS.map((_, turn) =>
    [bare, ours].flatMap((side) => [systemText(side[turn]).length, uncachedChars(side[turn - 1], side[turn])]),
  )
  /** @param {number} column */
  const total = (column) => figures.reduce((sum, cells) => sum + cells[column], 0)
  /** @type {(label: string, cells: (string | number)[], width?: number) => string} */
  const row = (label, cells, width = 15) =>
    label.padEnd(16) + cells.map((cell) => cell.toLocaleString('en').padStart(width)).join('')
  return [
    row('', ['dsh alone', 'with dsh-prompter'], 30),
    row('', ['system prompt', 'uncached', 'system prompt', 'uncached']),
    ...LABELS.map((label, turn) => row(label, figures[turn])),
    row('Total', ['', total(1), '', total(3)]),
  ].join('\n')
}

/** @param {string} text */
function excerpt(text) {
  const lines = text.split('\n')
  const hidden = lines.length - EXCERPT_LINES - 1
  if (hidden > 1) lines.splice(EXCERPT_LINES, hidden, `[${hidden} more lines]`)
  return lines
    .map((line) => (line.length > EXCERPT_COLUMNS ? `${line.slice(0, EXCERPT_COLUMNS)}...` : line))
    .map((line) => `  | ${line}`.trimEnd())
    .join('\n')
}
