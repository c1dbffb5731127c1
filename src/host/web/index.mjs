// The host half of the web page: what the settings page and the inspector read and change.
import { liveAgent, readLog, servePage, workspacesOf } from '../adapter/web.mjs'
import { report, reportOfLog } from '../report/report.mjs'
import { listPresets, takeInventory } from '../roles/inventory.mjs'
import { answer } from './call.mjs'

/** @import { InstructionsService } from '../instructions/service.js' */
/** @import { Pins } from '../pins/store.mjs' */
/** @import { Prompter } from '../prompter.mjs' */
/** @import { Settings } from '../settings.mjs' */
/** @import { Api } from './api.js' */

/** @typedef {{ settings: Settings, pins: Pins, instructions: InstructionsService }} Parts */

/**
 * @param {Prompter} prompter
 * @param {Parts} parts
 */
export function mountWeb(prompter, parts) {
  const api = createApi(prompter, parts)
  servePage(prompter.ctx, (payload) => answer(api, payload))
}

/**
 * @param {Prompter} prompter
 * @param {Parts} parts
 * @returns {Api}
 */
function createApi(prompter, { settings, pins, instructions }) {
  const { ctx, engine, native } = prompter

  async function load() {
    const presets = await listPresets(ctx)
    settings.sync()
    return { ...settings.status, config: prompter.config, row: engine.row(), presets, workspaces: workspacesOf(ctx) }
  }

  return {
    load,
    save: async ({ draft, revision }) => ({ ...settings.save(draft, revision), stored: await load() }),

    async inventory({ preset, draft }) {
      const inventory = await takeInventory(prompter, preset || undefined, draft)
      const names = inventory.sections.map(({ name }) => name)
      const patterns = [draft.keep ?? [], draft.drop ?? []].flat()
      return { ...inventory, matches: patterns.map((pattern) => [pattern, native.namesMatching(pattern, names)]) }
    },

    tryPrompts: ({ draft, message, path }) => engine.tryPrompts(draft, message, path),

    previewFiles({ workspace, draft }) {
      if (!workspacesOf(ctx).some(({ path }) => path === workspace)) throw new Error(`${workspace} is not a workspace`)
      return instructions.preview(workspace, draft)
    },

    listPins: () => pins.list(),
    addPin: ({ text }) => pins.add(text, 'user'),
    removePin: ({ id }) => pins.remove(id),

    async report({ sessionId }) {
      const agent = liveAgent(ctx, sessionId)
      if (agent) return { live: true, report: await report(prompter, agent) }
      const { header, events, surface } = await readLog(ctx, sessionId)
      return { live: false, report: reportOfLog(prompter, header, events, surface) }
    },
  }
}
