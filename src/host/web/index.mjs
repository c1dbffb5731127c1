// The host half of the web page: what the settings page and the inspector read and change.
import { liveAgent, readLog, servePage, workspacesOf } from '../adapter/web.mjs'
import { report, reportOfLog } from '../report/report.mjs'
import { Settings } from '../settings.mjs'
import { answer } from './call.mjs'

/** @import { Prompter } from '../prompter.mjs' */
/** @import { Api } from './api.js' */

/** @param {Prompter} prompter */
export function mountWeb(prompter) {
  const api = createApi(prompter)
  servePage(prompter.ctx, (payload) => answer(api, payload))
}

/**
 * @param {Prompter} prompter
 * @returns {Api}
 */
function createApi(prompter) {
  const { ctx, engine, native } = prompter
  const settings = () => running(prompter.features.find((feature) => feature instanceof Settings))

  async function load() {
    const presets = await running(prompter.presets)()
    settings().sync()
    return { ...settings().status, config: prompter.config, row: engine.row(), presets, workspaces: workspacesOf(ctx) }
  }

  return {
    load,
    save: async ({ draft, revision }) => ({ ...settings().save(draft, revision), stored: await load() }),

    async inventory({ preset, draft }) {
      const inventory = await running(prompter.inventory)(preset || undefined, draft)
      const names = inventory.sections.map(({ name }) => name)
      const patterns = [draft.keep ?? [], draft.drop ?? []].flat()
      return { ...inventory, matches: patterns.map((pattern) => [pattern, native.namesMatching(pattern, names)]) }
    },

    tryPrompts: ({ draft, message, path }) => engine.tryPrompts(draft, message, path),

    previewFiles({ workspace, draft }) {
      if (!workspacesOf(ctx).some(({ path }) => path === workspace)) throw new Error(`${workspace} is not a workspace`)
      return running(prompter.instructions).preview(workspace, draft)
    },

    listPins: () => running(prompter.pins).list(),
    addPin: ({ text }) => running(prompter.pins).add(text, 'user'),
    removePin: ({ id }) => running(prompter.pins).remove(id),

    async report({ sessionId }) {
      const agent = liveAgent(ctx, sessionId)
      if (agent) return { live: true, report: await report(prompter, agent) }
      const { header, events, surface } = await readLog(ctx, sessionId)
      return { live: false, report: reportOfLog(prompter, header, events, surface) }
    },
  }
}

/**
 * @template Feature
 * @param {Feature | undefined} feature
 * @returns {Feature}
 */
function running(feature) {
  if (!feature) throw new Error('that part of the plugin is not running')
  return feature
}
