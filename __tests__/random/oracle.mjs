// Judges a played script by the four promises. It knows what the user did and what the model was sent, and nothing
// of the plugin's state. Each check yields the faults that it finds.
import { isDeepStrictEqual } from 'node:util'
import { systemText, textOf, userTexts } from '../lab/index.mjs'
import { ACKNOWLEDGEMENTS, GUIDANCE } from './generate.mjs'
import { BOOTSTRAP } from './play.mjs'
import { timeline } from './timeline.mjs'
import { entriesOf, markersIn } from './view.mjs'

const SHELL_SECTION = /^system tool:(bash|pwsh)$/

/** Returns one line for each broken promise, starting with `lost`, `paid twice`, `in the way` or `a mystery`. */
export function judge(run) {
  const faults = [...wholeRun(run), ...unheard(run)]
  const hostSections = new Map()
  for (const moment of timeline(run)) {
    const found = []
    if (moment.report) found.push(...report(moment))
    else if (moment.world.removed) found.push(...afterRemoval(moment))
    else if (moment.bootstrap) found.push(...bootstrap(moment))
    else {
      found.push(...standing(moment), ...hostGuidance(moment, hostSections), ...occurrences(moment))
      found.push(...cache(moment), ...intrusion(moment))
    }
    const where = `request ${moment.index}${moment.request?.child ? ', a child' : ''}`
    faults.push(...found.map((fault) => `${fault} (${where})`))
  }
  return faults
}

/** The texts of `key` that a request may hold, `null` being none. */
function allowedTexts(key, { request, world, conversation }) {
  const { source, audience, keyword, path } = GUIDANCE[key]
  const condition = keyword ?? path
  if (audience === (request.child ? 'main' : 'subagent')) return [null]
  if (condition && !conversation.tried.has(condition)) return [null]
  // A file is due by the next turn, and a background child races with whatever its parent does.
  const lagging = source === 'file' || request.child
  const earlier = lagging ? world.recent.filter((change) => change.key === key).map((change) => change.before) : []
  const unproven = condition && !conversation.met.has(condition) ? [null] : []
  return [world.texts.get(key) ?? null, ...earlier, ...unproven]
}

/** Whether `held` has `text` word for word. What could forge a reminder is neutralised, so there the marker will do. */
const holds = (held, text) =>
  held.toWellFormed().includes(text.includes('<dsh:') ? text.split(' ')[0] : text.toWellFormed())

function* standing(moment) {
  for (const key of Object.keys(GUIDANCE).filter((one) => !GUIDANCE[one].trigger)) {
    const allowed = allowedTexts(key, moment)
    const copies = moment.live.flatMap((text) => markersIn(text).flatMap((one) => (one.key === key ? text : [])))
    if (copies.length > 1) yield `paid twice: ${key} is in force ${copies.length} times`
    const right = (text) => (text === null ? copies.length === 0 : copies.some((copy) => holds(copy, text)))
    if (allowed.some(right)) continue
    const found = copies.flatMap(markersIn).find((one) => one.key === key)?.marker ?? 'none'
    yield `lost: ${key} should be ${JSON.stringify(allowed[0])}, and the model has ${found}`
  }
}

/** The host's own sections do not change in a run, so every main request holds what any earlier one held. */
function* hostGuidance({ request, standing, conversation }, known) {
  if (![...standing.keys()].some((name) => SHELL_SECTION.test(name))) yield "lost: the shell's section"
  if (request.child) return
  if (standing.has('system plan:policy') !== conversation.plan) yield `lost: plan mode should be ${conversation.plan}`
  for (const [name, text] of known) if (standing.get(name)?.text !== text) yield `lost: ${name} is gone or changed`
  for (const [name, { authority, id, text }] of standing) {
    if (authority === 'system' && id !== 'plan:policy' && markersIn(text).length === 0) known.set(name, text)
  }
}

function* occurrences(moment) {
  const { request, notices, shared, said, compacted, previous, rewound, world } = moment
  const sent = (key, from) => {
    const text = world.texts.get(key)
    return notices.filter((notice) => notice.index >= from && text && holds(notice.text, text)).length
  }
  if (world.texts.get('after')) {
    const copies = sent('after', compacted ? 0 : shared)
    if (compacted && !rewound && copies === 0) yield 'lost: the postCompaction prompt'
    if (moment.appended && previous && answered(previous.request) && copies > 0) {
      yield 'paid twice: the postCompaction prompt came without a compaction'
    }
  }
  if (!world.texts.get('each') || rewound) return
  const questions = said.filter((text) => !ACKNOWLEDGEMENTS.includes(text))
  const copies = sent('each', compacted ? 0 : shared)
  if (request.child && previous && moment.appended && copies > 0) yield 'in the way: a main-only prompt in a child'
  if (request.child) return
  if (copies === 0 && questions.some((text) => !world.steered.has(text))) yield 'lost: the everyTurn prompt'
  if (moment.appended && copies > Math.min(questions.length, 1)) yield 'paid twice: the everyTurn prompt'
}

const answered = ({ reply }) => !reply.interrupted && !reply.overflow && !reply.status

function* cache({ request, previous, appended, compacted, rewound, shared, idle, world }) {
  for (const { id, state, index } of idle) {
    // A compaction can take an item and leave its withdrawal.
    const orphaned = state === 'withdrawn' && !(previous && appended)
    if (index >= shared && !orphaned) yield `paid twice: ${id} (${state}) was sent and changed nothing`
  }
  if (!previous) return
  if (!appended && !compacted && !rewound) yield `paid twice: message ${shared} changed, which breaks the cache`
  if (previous.bootstrap) return
  if (!isDeepStrictEqual(request.tools, previous.request.tools)) yield 'paid twice: the tools changed'

  // Whoever keeps a section in the system prompt pays for its changes.
  const [before, now] = [previous.request, request].map(systemText)
  const [was, is] = [before, now].map(markersIn)
  const isKept = ({ key }) => world.kept.has(GUIDANCE[key].source === 'pin' ? 'pinboard' : key)
  if (before !== now && (isDeepStrictEqual(was, is) || !is.every(isKept))) yield 'paid twice: the system prompt changed'
}

function* intrusion({ request, previous, world }) {
  const { messages } = request
  const ours = (message) => entriesOf(message, world.typed)
  const tail = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
  if (tail.every(ours)) yield 'in the way: a model call with nothing new but our own message'
  for (const text of messages.filter(ours).map(textOf)) {
    if (!text.isWellFormed()) yield 'in the way: half an emoji'
    if (text.match(/<\/?system-reminder/g).length !== 2) yield 'in the way: an item opens or closes the envelope'
  }
  if (!previous?.request.reply.overflow || previous.request.step !== request.step) return
  const last = textOf(previous.request.messages.findLast((message) => !ours(message)))
  if (world.typed.has(last) && !userTexts(request).includes(last)) {
    yield "in the way: our message displaced the user's question"
  }
}

function* bootstrap({ request, previous }) {
  if (request.child) yield 'in the way: a child was bootstrapped'
  if (previous && !previous.bootstrap) yield 'in the way: a bootstrap in the middle of a conversation'
  if (!isDeepStrictEqual(userTexts(request), [BOOTSTRAP.message])) yield 'in the way: a crowded bootstrap'
}

function* afterRemoval({ previous, appended, compacted }) {
  if (previous && !appended && !compacted) yield 'in the way: the conversation changed when the plugin was removed'
}

function* report({ report: { kind, text = '' }, last, world }) {
  if (kind !== 'success') yield `a mystery: /prompter answered ${kind} ${text}`
  for (const { id, text: words } of last?.standing.values() ?? []) {
    const current = markersIn(words).every(({ key, marker }) => world.texts.get(key)?.startsWith(marker))
    if (current && id !== 'plan:policy' && !text.includes(id)) yield `a mystery: /prompter does not list ${id}`
  }
}

function* unheard({ journal, requests }) {
  const heard = new Set(requests.flatMap(userTexts))
  let waiting = []
  for (const { typed, action, at } of [...journal, { action: { open: true }, at: requests.length }]) {
    if (typed && !heard.has(typed)) waiting.push(typed)
    if (!action?.open && !action?.fork) continue
    // After Stop or a failure the host keeps its queue for the next turn, which a user who leaves never starts.
    const last = requests.slice(0, at).findLast((request) => !request.child && !request.compaction)
    if (last && answered(last)) yield* waiting.map((text) => `in the way: the model never got ${JSON.stringify(text)}`)
    waiting = []
  }
}

function* wholeRun({ journal, requests, turns, code, output }) {
  if (code !== 0) yield `in the way: the host exited with ${code}`
  const printed = output.split('\n').filter((line) => line && !line.startsWith('dsh web:'))
  if (printed.length > 0) yield `in the way: the host printed ${printed.join('\n')}`
  const refusals = requests.filter(({ reply }) => reply.overflow || reply.status === 400).length
  const failed = turns.filter((turn) => turn.kind === 'error')
  if (failed.length > refusals || failed.some(({ error }) => error.code === 'UNKNOWN')) {
    yield `in the way: turns failed: ${JSON.stringify(failed)}`
  }
  for (const [index, { crashed, edited, action, at }] of journal.entries()) {
    if (crashed) yield `in the way: ${crashed}`
    if (edited) yield `in the way: ${edited} was edited`
    const next = journal[index + 1]
    if (action?.report && next.at > at) yield 'in the way: /prompter made a model request'
  }
}
