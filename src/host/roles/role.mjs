// One agent's role: the core's answer about what it sees, kept so that an unchanged step needs no call.
import { blank } from '../adapter/assembly.mjs'
import { Blocklist, filterTools, ownEvents, RUN_CODE, runsCode } from '../adapter/tools.mjs'
import { isBootstrap } from '../bootstrap/turn.mjs'
import { toCatalogue } from './inventory.mjs'

/** @import { Catalogue, ResolvedConfig } from '../../binding/index.js' */
/** @import { Agent, Assembly, Session, ToolSchema } from '../adapter/dsh.js' */
/** @import { Prompter } from '../prompter.mjs' */
/** @import { Conversation } from '../step/conversation.mjs' */

/** @typedef {{ config: ResolvedConfig, preset: string | undefined, applies: boolean }} Settings */

/**
 * @typedef {object} Cast
 * @property {Settings} settings
 * @property {Conversation} conversation
 * @property {Catalogue} catalogue
 * @property {{ sections: Set<string>, contexts: Set<string>, tools: Set<string> }} hidden
 */

/** @type {{ revision: number, tools: ToolSchema[] | undefined }} */
const UNREAD = { revision: -1, tools: undefined }

export class Role {
  #prompter
  #agent
  #host
  #blocklist
  /** @type {Settings | undefined} */
  #settings
  #registry = UNREAD
  /** @type {Cast | undefined} */
  #cast
  /** @type {Record<string, boolean> | undefined} Whether it has had each tool, once the conversation has begun. */
  #settled
  /** A step has gone by with nothing hidden, because roles were off. */
  #ranWhole = false

  /**
   * @param {Prompter} prompter
   * @param {Agent} agent
   * @param {{ toolsRevision: number, assemblesTools: boolean }} host
   */
  constructor(prompter, agent, host) {
    this.#prompter = prompter
    this.#agent = agent
    this.#host = host
    this.#blocklist = new Blocklist(agent)
  }

  get isCast() {
    return this.#cast !== undefined
  }

  /** @param {string} name */
  hidesTool(name) {
    return this.#cast?.hidden.tools.has(name) ?? false
  }

  /**
   * Whether roles have no part in the agent's coming steps.
   * @param {string | undefined} preset
   */
  staysOut(preset) {
    const out = !this.#cast && !this.#readSettings(preset).applies
    this.#ranWhole ||= out
    return out
  }

  /**
   * @param {Conversation} conversation
   * @param {Assembly} assembly
   * @returns {Assembly}
   */
  shape(conversation, assembly) {
    this.update(conversation, conversation.preset, assembly)
    this.#ranWhole ||= !this.#cast
    if (!this.#cast) return assembly
    const { hidden } = this.#cast
    return {
      ...filterTools(assembly, ({ name }) => !hidden.tools.has(name)),
      sections: assembly.sections.map((section) => (hidden.sections.has(section.name) ? blank(section) : section)),
      contexts: assembly.contexts.filter(({ name }) => !hidden.contexts.has(name)),
    }
  }

  /**
   * Asks the core again if anything that its answer depends on has changed.
   * @param {Conversation} conversation
   * @param {string | undefined} preset
   * @param {Assembly} [assembly] left out ahead of a step, when only the tools are known
   */
  update(conversation, preset, assembly) {
    const settings = this.#readSettings(preset)
    if (!this.#prompter.config.enabled) return this.lift()
    const last = this.#cast
    if (!last && !settings.applies) return
    const tools = this.#blockableTools() ?? assembly?.tools
    if (!tools) return
    const { sections = [], contexts = [] } = assembly ?? last?.catalogue ?? {}
    const catalogue = { sections: conversation.complete ? [] : sections, contexts, tools }
    if (last?.settings === settings && last.conversation === conversation && isSame(last.catalogue, catalogue)) return
    this.#recast(settings, conversation, toCatalogue(catalogue))
  }

  /** Gives the agent back all that the host has for it. */
  lift() {
    this.#blocklist.set([])
    this.#cast = this.#settled = undefined
  }

  /** @param {string | undefined} preset */
  #readSettings(preset) {
    const { config, engine, native } = this.#prompter
    if (this.#settings?.config === config && this.#settings.preset === preset) return this.#settings
    // Only a blank conversation can change its preset, and what was blocked belonged to the old one.
    if (this.#settings?.preset !== preset) this.#blocklist.set([])
    this.#registry = UNREAD
    const applies = config.roles.presets.length > 0 && native.rolesApply(engine, preset)
    return (this.#settings = { config, preset, applies })
  }

  /** The agent's tools where hiding one means blocking it. Elsewhere each assembly brings them. */
  #blockableTools() {
    const { assemblesTools, toolsRevision } = this.#host
    const { revision, tools } = this.#registry
    if (revision !== toolsRevision || !(assemblesTools || tools)) {
      const blocking = !assemblesTools || runsCode(this.#prompter.ctx, this.#agent)
      this.#registry = { revision: toolsRevision, tools: blocking ? this.#blocklist.tools() : undefined }
    }
    return this.#registry.tools
  }

  /**
   * @param {Settings} settings
   * @param {Conversation} conversation
   * @param {Catalogue} catalogue
   */
  #recast(settings, conversation, catalogue) {
    const { engine, native } = this.#prompter
    const blocking = this.#registry.tools !== undefined
    const situation = { preset: settings.preset ?? null, settled: this.#settle(catalogue), blocking }
    /** @param {string[]} unblockable */
    const ask = (unblockable) => native.castRole(engine, conversation.native, catalogue, { ...situation, unblockable })
    const wanted = ask([])
    const blocked = blocking ? catalogue.tools.filter(({ name }) => wanted.tools.includes(name)) : []
    const refused = this.#blocklist.set(blocked)
    const { sections, contexts, tools } = refused.length > 0 ? ask(refused) : wanted
    const hidden = { sections: new Set(sections), contexts: new Set(contexts), tools: new Set(tools) }
    this.#cast = { settings, conversation, catalogue, hidden }
  }

  /**
   * Whether the conversation's requests so far have had each tool: by our last answer, or else by its last request.
   * @param {Catalogue} catalogue
   */
  #settle(catalogue) {
    const { session } = this.#agent
    if (!this.#settled && !hasBegun(session)) return {}
    /** @type {Record<string, boolean>} */
    const settled = (this.#settled ??= {})
    if (this.#cast) {
      for (const { name } of this.#cast.catalogue.tools) settled[name] = !this.hidesTool(name)
      return settled
    }
    const sent = new Set(session.requestHeader()?.tools?.map(({ name }) => name))
    if (sent.size > 1 || !sent.has(RUN_CODE)) {
      for (const name of [...sent, ...catalogue.tools.map((tool) => tool.name)]) settled[name] = sent.has(name)
    } else if (this.#ranWhole) {
      for (const { name } of catalogue.tools) settled[name] = true
    }
    return settled
  }
}

/**
 * Whether the conversation has made a request of its own, the bootstrap turn aside. A fork starts afresh, since its
 * role may not be its parent's.
 * @param {Session} session
 */
function hasBegun(session) {
  let bootstrapping = false
  return ownEvents(session).some(({ type, data }) => {
    if (type === 'user/message') bootstrapping = isBootstrap(data)
    return !bootstrapping && (type === 'request/header' || type === 'assistant/message')
  })
}

/**
 * @param {Catalogue} a
 * @param {Catalogue} b
 */
function isSame(a, b) {
  return sameEntries(a.sections, b.sections) && sameEntries(a.contexts, b.contexts) && sameEntries(a.tools, b.tools)
}

/**
 * @param {readonly { name: string, text?: string }[]} a
 * @param {readonly { name: string, text?: string }[]} b
 */
function sameEntries(a, b) {
  return a.length === b.length && a.every(({ name, text }, at) => name === b[at]?.name && text === b[at].text)
}
