// What each preset would send, read with no conversation and no model request.
import { findCompleteSection } from './adapter/assembly.mjs'
import { inPresetScope, schemasOf } from './adapter/tools.mjs'

/** @import { Inventory } from '../binding/index.js' */
/** @import { Prompter } from './prompter.mjs' */

/**
 * @typedef {object} Preset
 * @property {string} id
 * @property {string} name
 * @property {string} description
 * @property {boolean} isDefault
 * @property {string} [broken] why the host cannot load it
 */

/**
 * Every preset that the host offers. A profile without presets, such as headless, has none.
 * @callback ListPresets
 * @returns {Promise<Preset[]>}
 */

/**
 * Rejects with the host's own message if the preset is unknown or broken.
 * @callback TakeInventory
 * @param {string} [preset] the default one, if left out
 * @param {unknown} [settings] unsaved settings to use in place of those in force
 * @returns {Promise<Inventory & { complete: boolean }>} `complete` is a system prompt that nothing moves or hides
 */

/** @param {Prompter} prompter */
export function mountInventory(prompter) {
  const { ctx, native, engine } = prompter

  prompter.presets = async () => {
    const registry = ctx.get('agentPresets')
    /** @type {(Partial<Preset> & { id: string })[]} */
    const presets = (await registry?.list()) ?? []
    return presets.map(({ id, name = id, description = '', broken }) => ({
      id,
      name,
      description,
      isDefault: id === registry.defaultId,
      ...(broken && { broken }),
    }))
  }

  prompter.inventory = (preset = ctx.get('agentPresets')?.defaultId, settings) =>
    inPresetScope(ctx, preset, async (scope) => {
      const complete = (await findCompleteSection(ctx, { scope })) !== undefined
      const { sections, contexts } = await ctx.systemPrompt.assemble({ scope })
      const catalogue = toCatalogue({ sections, contexts, tools: schemasOf(ctx, scope) })
      return { ...native.takeInventory(engine, preset, catalogue, complete, settings), complete }
    })
}

/**
 * Only the fields that the core reads: the host's objects may hold others that are not JSON.
 * @param {import('../binding/index.js').Catalogue} catalogue
 */
export function toCatalogue({ sections, contexts, tools }) {
  return {
    sections: sections.map(({ name, text }) => ({ name, text })),
    contexts: contexts.map(({ name, text }) => ({ name, text })),
    tools: tools.map(({ name, description = '', parameters }) => ({ name, description, parameters })),
  }
}
