// One agent's conversation: notices what has changed, and calls the core only then.
import { findCompleteSection } from '../adapter/assembly.mjs'
import { missingSeams } from '../adapter/seams.mjs'
import * as host from '../adapter/session.mjs'
import { Journal } from './journal.mjs'
import { Placement } from './placement.mjs'

/** @import { Agent, AssembleContext, Assembly, Message, Section, SessionEvent } from '../adapter/dsh.js' */
/** @import { Prompter } from '../prompter.mjs' */
/** @import { Cause, Shaper } from '../types.js' */

/** @type {Cause[]} */
const CAUSES = ['report', 'turn', 'invalidated', 'surface', 'touch']

export class Conversation {
  /** @type {string | undefined} */
  preset
  /** While set, steps go through as the host made them. */
  suspended = false
  /** Something of ours threw, or the host is not one we know. The next turn starts again from the log. */
  failed = false

  #prompter
  #latestCwd
  /** @type {Cause | undefined} */
  #cause = 'turn'
  /** @type {Promise<void> | undefined} */
  #refreshing
  /** @type {Section | undefined} */
  #completeSection
  /** @type {Shaper[]} */
  #shapers = []
  /** @type {Placement | undefined} */
  #placement
  /** The core was last asked with everything as it is now, and had nothing to send. */
  #settled = false
  /** How far each counter had got when we last acted on it. */
  #seen = { revision: -1, registry: -1, generation: -1, seq: -1 }

  /**
   * @param {Prompter} prompter
   * @param {Agent} agent
   */
  constructor(prompter, agent) {
    this.#prompter = prompter
    this.agent = agent
    this.session = agent.session
    this.subagent = host.isSubagent(this.session.header)
    this.cwd = this.#latestCwd = host.cwdOf(prompter.ctx, this.session)
    this.native = new prompter.native.Conversation(prompter.engine, this.subagent, this.cwd)
    this.journal = new Journal(prompter.touchingTools)
    this.missingSeams = missingSeams(prompter.ctx, this.session)
    if (this.missingSeams.length > 0) this.failed = true
    else this.journal.read(host.eventsOf(this.session))
    this.#seen.seq = this.session.seq - 1
  }

  /** Whether the preset declares a complete system prompt, which nothing may add to or take from. */
  get complete() {
    return this.#completeSection !== undefined
  }

  /** Whether {@link refresh} has work to do. */
  get stale() {
    if (this.#seen.revision !== this.#prompter.revision) this.mark('invalidated')
    if (this.#seen.generation !== this.session.surface.replaceGeneration) this.mark('surface')
    return this.#cause !== undefined || this.#refreshing !== undefined
  }

  /**
   * @param {SessionEvent} event
   * @returns {boolean} false if this must be rebuilt: the log was cut short, we failed in an earlier turn, or the
   *   working directory has moved
   */
  follow(event) {
    if (event.seq <= this.#seen.seq) return false
    this.#seen.seq = event.seq
    const happened = this.journal.follow(event)
    if (happened === 'turn' || (happened && this.#prompter.followsTouches)) this.mark(happened)
    this.#latestCwd = host.movedTo(event) ?? this.#latestCwd
    const moved = this.#latestCwd !== this.cwd
    return happened === 'turn' ? !this.failed && !moved : !(moved && event.type === 'step/end')
  }

  /** @param {Cause} cause */
  mark(cause) {
    if (!this.#cause || CAUSES.indexOf(cause) < CAUSES.indexOf(this.#cause)) this.#cause = cause
  }

  /**
   * Brings the core and every source up to date. A report and a step can ask at once, so runs take turns.
   * @param {AssembleContext} [context] of the assembly under way, if there is one
   */
  async refresh(context) {
    while (this.#refreshing) await this.#refreshing.catch(() => {})
    this.#refreshing = this.#refresh(context).finally(() => (this.#refreshing = undefined))
    await this.#refreshing
  }

  /** @param {AssembleContext | undefined} context */
  async #refresh(context) {
    const prompter = this.#prompter
    if (context) await this.#identify(context)
    if (!this.stale || !this.#cause) return
    const cause = this.#cause
    this.#cause = undefined
    if (this.#seen.revision !== prompter.revision) this.#placement = undefined
    this.#seen.revision = prompter.revision
    this.#flush()
    const { config } = prompter
    for (const feature of prompter.features) {
      const running = feature.refresh?.(this, cause)
      if (running) await running
    }
    if (config !== prompter.config) this.#placement = undefined
    this.#shapers = prompter.features.flatMap((feature) => feature.shaper?.(this) ?? [])
    this.#settled = false
  }

  /** Whether the host's registry of sections has changed since we last looked for a complete one. */
  get unidentified() {
    return this.#seen.registry !== this.#prompter.registryRevision
  }

  /**
   * A change of preset emits nothing, so it is looked for whenever we refresh.
   * @param {AssembleContext} context
   */
  async #identify(context) {
    const { ctx, registryRevision } = this.#prompter
    const preset = host.presetOf(ctx, this.agent)
    if (preset === this.preset && !this.unidentified) return
    const complete = await findCompleteSection(ctx, context)
    if (preset !== this.preset || complete?.text !== this.#completeSection?.text) this.mark('invalidated')
    this.#placement = undefined
    this.preset = preset
    this.#completeSection = complete
    this.#seen.registry = registryRevision
  }

  #flush() {
    const generation = this.session.surface.replaceGeneration
    const rewritten = generation !== this.#seen.generation
    this.#seen.generation = generation
    this.journal.flush(this.native, rewritten ? this.session.deriveMessages() : undefined)
    if (rewritten && this.journal.compacted) {
      this.native.setWindow(host.compactionWindow(this.#prompter.ctx, this.agent))
    }
  }

  /**
   * The assembly as this agent should have it. The host's own is not changed.
   * @param {Assembly} original
   * @returns {Assembly}
   */
  shape(original) {
    const assembly = this.#shapers.reduce((shaped, shaper) => shaper(shaped), original)
    if (!this.#placement?.answers(assembly)) this.#placement = this.#place(assembly)
    return { ...assembly, sections: this.#placement.apply(assembly.sections) }
  }

  /** @param {Assembly} assembly */
  #place(assembly) {
    const { sections, variables } = assembly
    const complete = this.#completeSection
    this.#flush()
    const kept = this.native.place(this.#prompter.engine, {
      sections: complete ? [complete] : sections,
      variables,
      fixed: this.complete,
      lastSystemPrompt: host.lastSystemPrompt(this.session),
    })
    this.#settled = false
    return new Placement(assembly, complete ? [...sections.keys()] : kept)
  }

  /** Whether the model is known to have everything, so that a step with no message of its own needs nothing. */
  get settled() {
    return this.#settled && !this.stale
  }

  /**
   * The messages that the model needs before its next request.
   * @param {readonly Message[]} entering the messages that are about to be logged
   * @returns {Message[] | undefined}
   */
  plan(entering) {
    this.#flush()
    const planned = this.native.plan(this.#prompter.engine, entering.filter(host.isTyped).map(host.textOf))
    // The step may yet be cancelled, so only a plan with nothing in it shows that the model has everything.
    this.#settled = planned.length === 0
    return this.#settled ? undefined : planned.map((outgoing) => host.toMessage(this.session.header, outgoing))
  }

  /**
   * What a compaction took from the model, given that the messages already planned for the step will follow it.
   * @param {readonly Message[]} entering the step's messages, ours among them, which are not logged yet
   * @param {number} seq where the log stood when they were planned
   */
  planBefore(entering, seq) {
    this.#flush()
    this.native.see(entering.filter(host.isOurs).map((message) => ({ seq, turn: 0, text: host.textOf(message) })))
    // They may never be logged, so the ledger is read from the surface again afterwards.
    const planned = this.plan(entering)
    this.#seen.generation = -1
    return planned
  }
}
