// The page's questions about conversations that have not happened. The core's `Scenario` answers them.
import { homedir } from 'node:os'
import { remoteFiles } from '../adapter/files.mjs'
import { liveAgent } from '../adapter/web.mjs'
import { decode, encode } from '../json.mjs'
import { wholeReport } from '../report.mjs'
import { runScan } from '../scan.mjs'
import { readPreset, takeInventory } from './inventory.mjs'

/** @import { Playback, Row, Scenario, ScenarioCall } from '../../binding/index.js' */
/** @import { Prompter } from '../prompter.mjs' */
/** @import { Kind } from './call.mjs' */
/** @import { PreviewApi, TrialItem, TrialResult, TrialSetting, TrialTurn } from './previews.js' */

/** @param {Record<'text' | 'object' | 'list' | 'flag', Kind>} kinds */
export function previewInputs({ text, object, list, flag }) {
  const setting = { draft: object, workspace: text, preset: text, subagent: flag }
  return {
    inventory: { draft: object, preset: text },
    trial: { ...setting, message: text, command: text, path: text, written: text },
    previewFiles: { ...setting, path: text },
    nestedFiles: setting,
    conversationFiles: { sessionId: text },
    examples: { prompts: list },
  }
}

/**
 * @param {Prompter} prompter
 * @param {(workspace: string) => string | undefined} checked throws unless the user has opened that folder in dsh
 * @returns {PreviewApi}
 */
export function previewApi(prompter, checked) {
  const { ctx, native } = prompter

  /**
   * Returns the draft's engine, and a function that plays a scenario on it.
   * @param {TrialSetting} setting
   */
  async function prepare({ draft, workspace, preset, subagent }) {
    const cwd = checked(workspace) ?? homedir()
    const base = { preset: await readPreset(prompter, preset || undefined), cwd, subagent }
    prompter.sync()
    const engine = prompter.engine.withSettings(encode(draft))
    /** @param {Partial<Scenario>} turn */
    async function play(turn) {
      const trial = new native.Trial(engine, encode({ ...base, message: '', calls: [], subfolders: [], ...turn }))
      await runScan(trial, remoteFiles(ctx))
      return decode(trial.playback())
    }
    return { engine, play }
  }

  return {
    inventory: ({ preset, draft }) => takeInventory(prompter, preset || undefined, draft),

    async trial(input) {
      const { play } = await prepare(input)
      const calls = callsOf(input)
      const replies = calls.length > 0 ? calls.map((call) => [call]) : [[]]
      return merge(await Promise.all(replies.map((calls) => play({ message: input.message, calls }))))
    },

    async previewFiles(input) {
      const { play } = await prepare(input)
      const path = input.path.trim()
      return merge([await play({ calls: path ? [{ read: path }] : [] })])
    },

    async nestedFiles(input) {
      if (!input.workspace) return []
      const { engine, play } = await prepare(input)
      const found = decode(await engine.findSubfolders(input.workspace))
      if ('refused' in found) throw new Error(found.refused[prompter.language])
      const { report } = await play({ subfolders: found.done })
      return report.items.filter(isFile)
    },

    async conversationFiles({ sessionId }) {
      const agent = liveAgent(ctx, sessionId)
      if (!agent) return []
      const { report, refused } = await wholeReport(prompter, agent)
      if (refused) throw new Error(refused[prompter.language])
      return report.items.filter(isFile)
    },

    examples: ({ prompts }) => decode(prompter.engine.wrongExamples(encode(prompts))),
  }
}

/** @param {Row} row */
const isFile = ({ origin }) => origin === 'file'

/**
 * @param {TrialTurn} turn
 * @returns {ScenarioCall[]}
 */
function callsOf({ command, path, written }) {
  const file = path.trim()
  /** @type {ScenarioCall[]} */
  const calls = []
  if (command.trim()) calls.push({ command })
  if (file && !written) calls.push({ read: file })
  if (file || written) calls.push({ write: { path: file || 'untitled', text: written } })
  return calls
}

/**
 * One list for several conversations, which has each item as it was where it did the most.
 * @param {Playback[]} playbacks
 * @returns {TrialResult}
 */
function merge(playbacks) {
  /** @type {(item: TrialItem) => number} */
  const weight = ({ outcome, stage }) => (outcome ? 2 : stage ? 1 : 0)
  /** @type {Map<string, TrialItem>} */
  const byId = new Map()
  for (const item of playbacks.flatMap(itemsOf)) {
    const known = byId.get(item.row.id)
    if (!known || weight(item) > weight(known)) byId.set(item.row.id, item)
  }
  const items = [...byId.values()].filter((item) => isFile(item.row) || weight(item) > 0)
  const problems = new Map(playbacks.flatMap(({ report }) => report.problems).map((it) => [JSON.stringify(it), it]))
  return {
    verdicts: playbacks.flatMap(({ verdicts }) => verdicts),
    items: [...items.filter(({ outcome }) => outcome), ...items.filter(({ outcome }) => !outcome)],
    problems: [...problems.values()],
  }
}

/**
 * @param {Playback} playback
 * @returns {TrialItem[]}
 */
function itemsOf({ report, stages, verdicts }) {
  const rules = report.items.filter(({ origin }) => origin === 'file' || origin === 'prompt')
  return rules.map((row) => {
    // A verdict names only its strictest rules, and another may have held the call before those had their say.
    const outcome = verdicts.find(({ rules }) => rules.includes(row.id))?.outcome ?? (row.held[0] && 'held')
    return { row, stage: Object.hasOwn(stages, row.id) ? stages[row.id] : undefined, outcome }
  })
}
