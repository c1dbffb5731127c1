import { properties } from '../../../../settings.schema.json'
import type { Note, Problem, Prompt } from '../../../host/web/api'
import type { Say } from '../../language'
import type { ListKind } from '../fields/parse'

export const TRIGGERS: Record<Prompt['trigger'], Note & { hint: Note }> = {
  always: {
    en: 'Always',
    zh: '始终',
    hint: { en: 'Sent once; restored if lost.', zh: '只发送一次，丢失后自动补回。' },
  },
  everyTurn: {
    en: 'Every turn',
    zh: '每轮',
    hint: { en: 'Sent again with your messages.', zh: '随你的消息重复发送。' },
  },
  postCompaction: {
    en: 'After compaction',
    zh: '压缩后',
    hint: { en: 'Sent once after each compaction.', zh: '每次压缩后发送一次。' },
  },
  beforeStop: {
    en: 'Before finishing',
    zh: '结束前',
    hint: {
      en: 'Sent when the model is about to end its turn. It costs a request.',
      zh: '模型即将结束本轮时发送，会多一次请求。',
    },
  },
  manual: {
    en: 'On /rule',
    zh: '手动',
    hint: { en: 'Waits until you type /rule NAME.', zh: '等你输入 /rule 名称 后才发送。' },
  },
}

export const ACTIONS = {
  usual: {
    en: 'As usual',
    zh: '默认',
    hint: {
      en: 'It waits until the model has read this, unless written text matched.',
      zh: '等模型读过此提示词后再运行；因写入内容而匹配的除外。',
    },
  },
  remind: {
    en: 'Runs',
    zh: '照常运行',
    hint: { en: 'The model reads this afterwards.', zh: '模型随后读到此提示词。' },
  },
  hold: {
    en: 'Is held',
    zh: '暂缓',
    hint: { en: 'It waits until the model has read this.', zh: '等模型读过此提示词后再运行。' },
  },
  ask: { en: 'Asks you', zh: '询问你', hint: { en: 'It runs only if you approve it.', zh: '经你批准后才运行。' } },
  block: {
    en: 'Is blocked',
    zh: '禁止',
    hint: { en: 'It never runs, and the model is told why.', zh: '不会运行，并告知模型原因。' },
  },
}

type ListName = { [Name in keyof Prompt]-?: Prompt[Name] extends string[] ? Name : never }[keyof Prompt]

/** The fields of a prompt that hold one kind of condition or filter each. */
export type Lists = Partial<Record<ListName, { example: string; kind: ListKind }>>

/** The conditions that a call can match, and that an action can therefore stop. */
const CALL_CONDITIONS: Lists = {
  commands: { example: 'git push --force', kind: 'commands' },
  paths: { example: 'src/**/*.ts', kind: 'names' },
  reads: { example: '.env', kind: 'names' },
  writes: { example: String.raw`console\.log\(`, kind: 'lines' },
  tools: { example: 'mcp__github__*', kind: 'names' },
}

export const CONDITIONS: Lists = {
  keywords: { example: 'migration', kind: 'names' },
  ...CALL_CONDITIONS,
  results: { example: 'ECONNREFUSED', kind: 'lines' },
}

export const FILTERS: Lists = {
  branches: { example: 'main', kind: 'names' },
  models: { example: '*-pro', kind: 'names' },
  workspaces: { example: '~/code/shop', kind: 'lines' },
}

export const valuesOf = (prompt: Prompt, lists: Lists) => Object.keys(lists).flatMap((name) => prompt[name as ListName])

export const conditionsOf = (prompt: Prompt) => valuesOf(prompt, CONDITIONS)

export const canStopCalls = (prompt: Prompt) =>
  (prompt.trigger === 'always' || prompt.trigger === 'everyTurn') && valuesOf(prompt, CALL_CONDITIONS).length > 0

/** Such a prompt's text goes into the refusal or the question, each time, and is not sent ahead. */
const guardsCalls = (prompt: Prompt) => canStopCalls(prompt) && (prompt.action === 'ask' || prompt.action === 'block')

const GUARD_HINT = { en: 'It acts on every call that matches.', zh: '对每个匹配的调用生效。' }

export const triggerHintOf = (prompt: Prompt) => (guardsCalls(prompt) ? GUARD_HINT : TRIGGERS[prompt.trigger].hint)

const DEFAULTS = Object.entries(properties.prompts.items.properties).flatMap(([key, spec]) =>
  'default' in spec ? [[key, spec.default]] : [],
)

/** A new prompt, as one in the settings file would be. */
export const BLANK: Prompt = { text: '', ...Object.fromEntries(DEFAULTS) }

export const isOfPrompt = ({ key, subject }: Problem) => key[0] === 'prompts' || subject.startsWith('prompt:')

const MAX_NAME_LENGTH = 40

export const givenName = ({ title, id }: Prompt) => title.trim() || id

/** A prompt with no title goes by the start of its text. */
export function nameOf(prompt: Prompt, say: Say) {
  const [...characters] = prompt.text
    .trim()
    .slice(0, MAX_NAME_LENGTH * 4)
    .replace(/\s+/g, ' ')
  const start =
    characters.slice(0, MAX_NAME_LENGTH).join('').trimEnd() + (characters.length > MAX_NAME_LENGTH ? '…' : '')
  return givenName(prompt) || start || say('New prompt', '新提示词')
}

/** When a prompt is sent, in a few words. */
export function whenOf(prompt: Prompt, say: Say) {
  if (guardsCalls(prompt)) return say('Every match', '每次匹配')
  const { trigger, every } = prompt
  const spaced = trigger === 'everyTurn' && every !== 1
  const when = spaced ? say(`Every ${every} turns`, `每 ${every} 轮`) : say(TRIGGERS[trigger])
  if (conditionsOf(prompt).length === 0) return when
  return trigger === 'always' ? say('Once matched', '匹配后始终') : say(`${when}, if matched`, `${when}（需匹配）`)
}
