// One Session in the core, joined to its agent: forwards what has happened, and fetches what the Session asks for.
import { assembleUnshaped, findCompleteSection } from './adapter/assembly.mjs'
import { remoteFiles } from './adapter/files.mjs'
import { Journal } from './adapter/journal.mjs'
import { readEvents } from './adapter/log.mjs'
import { firstFolderOf, presetOf, startOf } from './adapter/session.mjs'
import { decode, encode } from './json.mjs'
import { lineageOf } from './pins/recipient.mjs'
import { earlierPinTool } from './pins/tool.mjs'
import { runScan } from './scan.mjs'
import { Edit } from './step/edit.mjs'

/** @import { Event, Json, NeedStage, Scan, Session, SessionQuestion } from '../binding/index.js' */
/** @import { AssembleContext, Assembly } from './adapter/dsh.js' */
/** @import { Conversation } from './conversation.mjs' */

export class Link {
  /** @type {Edit | undefined} The Session's last answer about an assembly, which serves an unchanged step. */
  edit

  #conversation
  #ctx
  #agent
  /** @type {Promise<unknown> | undefined} The scan that began with the step. */
  #earlyScan
  #isPresetSettled = false
  /** @type {object | null | undefined} The settings of the host's loader that the Session has, once it has been told. */
  #loaderSettings
  /** @type {{ provider: unknown } | undefined} Asking the host for it takes as long as planning a step. */
  #files

  /**
   * @param {Conversation} conversation
   * @param {Session} session
   * @param {Journal} journal
   */
  constructor(conversation, session, journal) {
    this.#conversation = conversation
    this.#ctx = conversation.prompter.ctx
    this.#agent = conversation.agent
    this.session = session
    this.journal = journal
  }

  /**
   * A new Session, which starts to read the conversation's log.
   * @param {Conversation} conversation
   */
  static open(conversation) {
    const { ctx, engine, native, knownTools } = conversation.prompter
    const log = conversation.session
    const session = new native.Session(engine, encode({ ...startOf(log), cwd: firstFolderOf(ctx, log.header) }))
    const journal = new Journal(log.header, knownTools, decode(session.watch()))
    journal.startWith(readEvents(ctx, log))
    return new Link(conversation, session, journal)
  }

  /** A link to a copy of the Session as it stands, which follows the log no further. Release its Session after use. */
  copy() {
    const copy = new Link(this.#conversation, this.session.copy(), this.journal.copy())
    copy.edit = this.edit
    return copy
  }

  /** The Session, told of all that has happened. */
  get core() {
    this.forward()
    return this.session
  }

  /** Hands the Session the events that it has not had yet. */
  forward() {
    const events = this.journal.take(this.#ctx, this.#agent)
    // A call that is about to be checked may hold a megabyte, which is not worth encoding a second time.
    const { called } = Object(events.at(-1))
    if (called) events.pop()
    if (events.length > 0) this.session.observe(encode(events))
    if (called) this.session.observeCall(called.seq, called.tool, called.arguments)
  }

  /** @param {Event} event */
  tell(event) {
    this.journal.add(event)
  }

  /** @param {object | null} settings those of the host's AGENTS.md loader, if that listens for this agent */
  tellOfLoader(settings) {
    if (settings !== this.#loaderSettings) this.tell({ loader: settings && { ...settings } })
    this.#loaderSettings = settings
  }

  /** The next scan asks the host again which filesystem provider the agent has. */
  forgetProvider() {
    this.#files = undefined
  }

  /** Tells the Session the agent's preset, since some hosts change that without an event. */
  identify() {
    // The first request settles it.
    this.#isPresetSettled ||= this.edit !== undefined && this.#agent.session.requestHeader() !== undefined
    if (this.#isPresetSettled) return
    const hasChanged = this.session.setPreset(presetOf(this.#ctx, this.#agent))
    if (hasChanged) this.#conversation.toolset.startOver()
  }

  /** Sets the agent up as the Session wants it before the host assembles a step. */
  prepare({ isReport = false } = {}) {
    this.identify()
    if (!this.journal.isRead || this.core.isPrepared()) return
    const { toolset, pinSlot } = this.#conversation
    const { slot } = decode(this.core.prepare())
    toolset.prepare(this.core, { isReport })
    pinSlot.set(slot)
  }

  /**
   * Tells the Session whether the preset declares a complete system prompt.
   * @param {AssembleContext} context
   */
  async probe(context = { scope: this.#agent }) {
    const complete = await findCompleteSection(this.#ctx, context)
    this.tell({ preset: { id: presetOf(this.#ctx, this.#agent) ?? null, complete: complete ?? null } })
  }

  /**
   * Asks the Session how to edit an assembly.
   * @param {Assembly} original
   */
  shape(original) {
    const { sections, contexts, variables } = original
    this.#conversation.toolset.offer(this.core, original)
    const shape = decode(this.core.shape(encode({ sections, contexts, variables })))
    this.edit = new Edit(original, shape, earlierPinTool(this.#agent.session))
    return this.edit
  }

  /** Starts the step's scan, so that it runs while the host assembles and not after that. */
  scanEarly() {
    if (!this.edit) return
    const scan = this.supply('files')
    this.#earlyScan = scan
    const forget = () => {
      if (this.#earlyScan === scan) this.#earlyScan = undefined
    }
    // After an error it stays, so that the next question gets that.
    scan.then(forget, () => {})
  }

  /**
   * Gives the Session all that it needs to answer `question`. It decides what that is, and in which order.
   * @param {SessionQuestion} question
   * @param {Assembly} [assembly] the host's own for this step, if it has made one
   * @param {AssembleContext} context
   * @returns {Promise<Assembly | undefined>} that assembly, or the one that had to be made in its place
   */
  async supply(question, assembly, context = { agent: this.#agent, scope: this.#agent }) {
    const earlyScan = question === 'assembly' ? undefined : this.#earlyScan
    if (!this.journal.isRead) await this.journal.whenRead
    if (earlyScan) await earlyScan
    const asked = encode(question)
    for (let need = this.core.nextNeed(asked); need; need = this.core.nextNeed(asked, stageOf(need))) {
      switch (need) {
        case 'preparation':
          // An assembly that another plugin has asked for is no step, and needs no set-up.
          if (question === 'assembly' && !context.signal) break
          this.prepare({ isReport: question !== 'assembly' })
          assembly = undefined
          break
        case 'completePrompt':
          await this.probe(context)
          break
        case 'lineage':
          this.tell({ lineage: await lineageOf(this.#ctx, this.#agent.session.header) })
          break
        case 'assembly':
          assembly ??= await assembleUnshaped(this.#ctx, { ...context })
          this.shape(assembly)
          break
        case 'texts':
          await this.journal.widen(decode(this.session.watch()), () => readEvents(this.#ctx, this.#agent.session))
          break
        default:
          this.#files ??= { provider: remoteFiles(this.#ctx, this.#agent) }
          this.session.accept(await runScan(need, this.#files.provider))
      }
    }
    return assembly
  }
}

/**
 * @param {NeedStage | Scan} need
 * @returns {Json<NeedStage>}
 */
const stageOf = (need) => encode(typeof need === 'string' ? need : 'scan')
