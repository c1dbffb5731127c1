// One agent's conversation: notices that something has happened, and calls its Session only then.
import { editsToolList } from './adapter/hiding.mjs'
import { missingSeams } from './adapter/seams.mjs'
import { Link } from './link.mjs'
import { PinSlot } from './pins/slot.mjs'
import { Step } from './step/step.mjs'
import { Toolset } from './toolset.mjs'
import { messageOf } from './warn.mjs'

/** @import { HostFault, Session, SessionQuestion } from '../binding/index.js' */
/** @import { Agent, AssembleContext, Assembly, SessionEvent } from './adapter/dsh.js' */
/** @import { Prompter } from './prompter.mjs' */

export class Conversation {
  /** Something has happened since the Session last found that the model has everything. */
  dirty = true
  /** Something of ours threw, or the host is not one that we know. The next turn starts again from the log. */
  failed = false
  /** @type {HostFault | undefined} Why, until a step has gone well. */
  fault
  /** @type {HostFault | undefined} */
  bootstrapFault
  /** @type {Step | undefined} The step under way, if we shaped its assembly. */
  step
  /** @type {object | undefined} Those of the host's AGENTS.md loader, if that listens for this agent. */
  loaderSettings

  /** @type {Link | undefined} */
  #link

  /**
   * @param {Prompter} prompter
   * @param {Agent} agent
   */
  constructor(prompter, agent) {
    this.prompter = prompter
    this.agent = agent
    this.session = agent.session
    this.toolset = new Toolset(prompter.ctx, agent, { core: () => this.link.core, onLoad: () => this.invalidate() })
    this.pinSlot = new PinSlot(agent)
  }

  /** Starts to read the log when it is first asked for. */
  get link() {
    if (this.#link) return this.#link
    this.#link = Link.open(this)
    if (missingSeams(this.prompter, this.session).length > 0) throw new Error('an unknown host')
    return this.#link
  }

  /** The Session's last answer about an assembly, unless we have failed. */
  get edit() {
    return this.failed ? undefined : this.#link?.edit
  }

  /** Whether the preset declares a complete system prompt, which nothing may add to or take from. */
  get complete() {
    return this.guard(() => this.link.core.hasCompletePrompt()) ?? false
  }

  /** Does all that takes time ahead of the first step, which must set the agent up at once. It never rejects. */
  async open() {
    // The step that needs what has failed here reports it.
    await Promise.allSettled([this.guard(() => this.link.journal.whenRead)])
    if (editsToolList(this.prompter.ctx)) return
    // Here the tools are fixed before the assembly, so its listener would learn of these too late.
    await Promise.all([this.probe(), this.toolset.probe()])
    this.invalidate()
  }

  /** Finds out whether the preset declares a complete system prompt. It never rejects. */
  async probe() {
    await Promise.allSettled([this.guard(() => this.identify().probe())])
  }

  /** @param {SessionEvent} event */
  follow(event) {
    const journal = this.#link?.journal
    const isCutShort = journal !== undefined && event.seq < journal.length
    const startsAgain = event.type === 'turn/start' && this.failed
    if (event.type === 'turn/start') this.#link?.forgetProvider()
    if (isCutShort || startsAgain) this.#close()
    else if (journal?.follow(event)) this.dirty = true
  }

  /** The host's tools or sections have changed. */
  invalidate() {
    this.dirty = true
    this.guard(() => this.#link?.session.invalidate())
  }

  /**
   * Stands aside for the rest of the turn, and tells the user once.
   * @param {unknown} error
   */
  fail(error) {
    const missing = missingSeams(this.prompter, this.session).join(', ')
    this.failed = true
    this.fault = this.prompter.tell(missing ? { unknownHost: { missing } } : { internal: { error: messageOf(error) } })
  }

  /**
   * @template T
   * @param {() => T} work is left out after a failure, and no error of its own reaches the host
   */
  guard(work) {
    try {
      if (!this.failed) return work()
    } catch (error) {
      this.fail(error)
    }
    return undefined
  }

  /** The link, for the agent's preset of the moment. */
  identify() {
    this.link.identify()
    return this.link
  }

  /** Does what must come before the host assembles a step. */
  prepare() {
    this.link.prepare()
  }

  /**
   * The assembly as this agent should have it, if nothing has happened and the host has made the same one as before.
   * @param {Assembly} original
   */
  shapeAsBefore(original) {
    return this.dirty ? undefined : this.#link?.edit?.apply(original)
  }

  /**
   * @param {Assembly} assembly
   * @param {AssembleContext} context
   */
  async shape(assembly, context) {
    const link = this.identify()
    const isFirst = link.edit === undefined
    this.dirty = true
    const original = (await link.supply('assembly', assembly, context)) ?? assembly
    const ours = link.edit?.apply(original) ?? link.shape(original).apply(original) ?? original
    // Any later step has begun its scan before the assembly.
    if (isFirst && context.signal) link.scanEarly()
    if (link.edit?.loadsFiles) await this.prompter.reachLoader?.()
    return new Step(original, ours)
  }

  /**
   * The Session, with all that it needs to answer `question`.
   * @param {SessionQuestion} question
   */
  async readyFor(question) {
    const { link } = this
    if (!link.edit) link.identify()
    await link.supply(question, this.step?.original)
    return link.core
  }

  /**
   * Puts a question to a copy of the Session, so that asking changes nothing in the conversation.
   * @template T
   * @param {SessionQuestion} question
   * @param {(copy: Session) => T | Promise<T>} ask
   */
  async askCopy(question, ask) {
    const { link } = this
    if (!this.failed) {
      link.identify()
      await link.journal.whenRead
      link.forward()
    }
    const copy = link.copy()
    try {
      if (!this.failed) await copy.supply(question)
      return await ask(copy.session)
    } finally {
      copy.session.release()
    }
  }

  dispose() {
    this.#close()
    this.toolset.dispose()
    this.pinSlot.set(null)
  }

  #close() {
    this.#link?.session.release()
    this.#link = undefined
    this.failed = false
    this.dirty = true
  }
}
