// Translates a conversation's log into the core's events, and holds them until the core is next called.
import { Calls } from './calls.mjs'
import { isLoaders, loaderMessage } from './loader.mjs'
import * as host from './session.mjs'

/** @import { Event, Watch } from '../../binding/index.js' */
/** @import { KnownTools } from './calls.mjs' */
/** @import { Agent, Context, Message, SessionEvent, SessionHeader } from './dsh.js' */

/** What the core has not had yet. */
class Batch {
  /** @type {Event[]} */
  events = []
  /** One of them replaced visible messages. */
  replacesMessages = false
  /** One of them changed the system prompt, the tools or the model of a request. */
  changesRequest = false
}

export class Journal {
  /** How much of the log has been translated. */
  length = 0
  /** Settles once the log from before this journal has been translated. */
  whenRead = Promise.resolve()

  #header
  #knownTools
  #batch = new Batch()
  /** @type {SessionEvent[] | undefined} The events that have come while that was being read. */
  #backlog
  /** @type {Map<string, number>} The place of each message of ours, by id. */
  #places = new Map()
  /** @type {Map<string, string>} What was typed after each `/rule` that has no answer yet, by the command's id. */
  #ruleCommands = new Map()
  #turn = 0
  #lastReply = -1
  #isBootstrapTurn = false

  /**
   * @param {SessionHeader} header
   * @param {KnownTools} knownTools
   * @param {Watch} watch
   */
  constructor(header, knownTools, watch) {
    this.#header = header
    this.#knownTools = knownTools
    this.calls = new Calls(knownTools, watch)
  }

  get isRead() {
    return this.#backlog === undefined
  }

  /** One for a copy of the Session, which can be given texts without this one's taking note. */
  copy() {
    const copy = new Journal(this.#header, this.#knownTools, this.calls.watch)
    copy.length = this.length
    return copy
  }

  /** @param {Promise<readonly SessionEvent[]>} reading the log so far */
  startWith(reading) {
    this.#backlog = []
    this.whenRead = reading.then((events) => {
      this.#translateAll([...events, ...(this.#backlog ?? [])])
      this.#backlog = undefined
    })
    // Whoever waits for the log gets the error, and there may be nobody.
    this.whenRead.catch(() => {})
  }

  /**
   * The events of a conversation that has no live agent.
   * @param {readonly SessionEvent[]} events
   * @param {readonly Message[]} surface
   */
  ofStoredLog(events, surface) {
    this.#translateAll(events)
    return [...this.#batch.events, this.#visible(surface)]
  }

  /**
   * @param {SessionEvent} event
   * @returns {boolean} whether it may change what the model needs
   */
  follow(event) {
    if (!this.#backlog) return this.#translate(event)
    this.#backlog.push(event)
    return true
  }

  /** @param {Event} event */
  add(event) {
    this.#batch.events.push(event)
  }

  /**
   * Tells of a refusal ahead of the log, where it may come only after the reply's next call has been judged.
   * @param {string} callId
   * @param {string} text
   */
  refuse(callId, text) {
    const call = this.calls.seqOf(callId)
    if (call !== undefined) this.add({ returned: { seq: call, call, isError: true, text } })
  }

  /**
   * From now on passes the texts that `watch` asks for, and tells again of the calls and results that lacked them.
   * @param {Watch} watch
   * @param {() => Promise<readonly SessionEvent[]>} readLog
   */
  async widen(watch, readLog) {
    const earlier = this.calls.watch
    this.calls.watch = watch
    const wantsMore = (watch.writtenText && !earlier.writtenText) || (watch.results && !earlier.results)
    if (!wantsMore) return
    const { length } = this
    const calls = new Calls(this.#knownTools, watch)
    for (const event of (await readLog()).slice(0, length)) {
      const told = calls.translate(event)
      if (told) this.add(told)
    }
  }

  /**
   * All that the core has not had yet.
   * @param {Context} ctx
   * @param {Agent} agent
   */
  take(ctx, agent) {
    const { events, replacesMessages, changesRequest } = this.#batch
    const request = (changesRequest || replacesMessages) && host.lastRequest(ctx, agent)
    if (request) events.push({ lastRequest: request })
    if (replacesMessages) events.push(this.#visible(agent.session.deriveMessages()))
    this.#batch = new Batch()
    return events
  }

  /**
   * @param {readonly Message[]} surface
   * @returns {Event}
   */
  #visible(surface) {
    const sent = surface.filter(host.isOurs).flatMap(({ id }) => this.#places.get(id) ?? [])
    return { rewritten: { sent, loader: surface.filter(isLoaders).map(loaderMessage) } }
  }

  /** @param {readonly SessionEvent[]} events may repeat some */
  #translateAll(events) {
    this.#batch.replacesMessages = true
    for (const event of events) {
      if (event.seq >= this.length) this.#translate(event)
    }
  }

  /**
   * @param {SessionEvent} event
   * @returns {boolean} whether it may change what the model needs
   */
  #translate(event) {
    const { type, seq, data, surfaceOp } = event
    const replaces = typeof surfaceOp === 'object'
    this.length = seq + 1
    this.#batch.replacesMessages ||= replaces
    if (replaces && !(type === 'user/message' && host.isCheckpoint(data))) {
      const { start, end } = host.rangeOf(surfaceOp)
      if (start <= this.#lastReply && this.#lastReply <= end) this.add({ rewound: start })
    }
    switch (type) {
      case 'turn/start':
        this.#turn = data.turn
        this.add({ turnStarted: seq })
        return true
      case 'turn/end':
        if (this.#isBootstrapTurn && data.reason.kind === 'completed') this.add({ bootstrap: 'completed' })
        this.#isBootstrapTurn = false
        break
      case 'user/message':
        this.#translateMessage(data, seq)
        break
      case 'assistant/message':
        // One that replaces others was written by a plugin, such as a rewind.
        if (replaces) break
        this.#lastReply = seq
        this.add({ answered: seq })
        if (data.usage) this.add({ measured: [seq, host.tokensOf(data.usage)] })
        break
      case 'working-directory/change':
      case 'workspace-root/change':
        this.add({ moved: [seq, data.cwd] })
        return true
      case 'request/header':
        this.add({ requested: seq })
        this.#batch.changesRequest = true
        break
      case 'request/context':
      case 'system/message':
        this.#batch.changesRequest = true
        break
      case 'command/run':
        if (data.name === 'rule') this.#ruleCommands.set(data.commandId, data.args ?? '')
        break
      case 'command/done': {
        const input = this.#ruleCommands.get(data.commandId)
        this.#ruleCommands.delete(data.commandId)
        if (input === undefined || data.kind !== 'success') break
        this.add({ ruleCalled: [seq, input] })
        return true
      }
      default: {
        const told = this.calls.translate(event)
        if (!told) break
        this.add(told)
        return replaces || this.calls.isNews(told)
      }
    }
    return replaces
  }

  /**
   * @param {Message} message
   * @param {number} seq
   */
  #translateMessage(message, seq) {
    if (host.isTyped(message, this.#header)) {
      this.add({ said: [seq, host.typedText(message)] })
    } else if (host.isBootstrap(message)) {
      this.#isBootstrapTurn = true
      this.add({ bootstrap: 'asked' })
    } else if (host.isOurs(message)) {
      this.#places.set(message.id, seq)
      this.add({ sent: { seq, turn: this.#turn, text: host.textOf(message) } })
    } else if (host.isCheckpoint(message)) {
      this.add({ compacted: seq })
    } else if (isLoaders(message) && !this.#batch.replacesMessages) {
      this.add({ loaderSent: loaderMessage(message) })
    }
  }
}
