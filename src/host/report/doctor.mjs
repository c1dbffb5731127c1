// `/prompter doctor`: what a bug report needs. Users paste it in public, so it is made of our own words, numbers and
// package names, and never quotes a problem's reason, a config value or a path.
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { findPackageJSON } from 'node:module'
import { hostFeatures } from '../adapter/seams.mjs'
import { PACKAGE, presetOf } from '../adapter/session.mjs'
import { REPLACED } from '../conflicts.mjs'
import { binaryPath, PLATFORM, VERSION } from '../native.mjs'
import { report } from './report.mjs'

/** @import { Problem, Report } from '../../binding/index.js' */
/** @import { Agent } from '../adapter/dsh.js' */
/** @import { Prompter } from '../prompter.mjs' */
/** @import { Conversation } from '../step/conversation.mjs' */

const SHIPPED_PRESETS = ['standard', 'code', 'ptc', 'minimal', 'cordis']

/**
 * @param {Prompter} prompter
 * @param {Agent} agent
 */
export async function doctor(prompter, agent) {
  const { ctx } = prompter
  // A broken conversation is when the rest is needed most.
  const found = await report(prompter, agent).catch(() => undefined)
  const conversation = prompter.conversationOf(agent)
  const preset = presetOf(ctx, agent)
  const problems = (found?.problems ?? prompter.problems()).map((problem) => describe(prompter.config, problem))
  const place = existsSync(binaryPath(PLATFORM)) ? 'bundled' : 'from the platform package'
  return [
    `${PACKAGE} ${VERSION}, dsh ${hostVersion()}, Node ${process.versions.node}, ${PLATFORM}`,
    `Binary: ${prompter.native.version()}, ${place}`,
    `Agent: ${conversation.subagent ? 'subagent' : 'main'}, preset ${presetLabel(preset)}`,
    `State: ${stateOf(conversation)}`,
    `Items: ${found ? tally(found.items.map(kindOf)).join(', ') || 'none' : 'the report failed'}`,
    'Host:',
    ...hostFeatures(ctx, agent.session).map(([feature, how]) => `- ${feature}: ${how}`),
    problems.length === 0 ? 'Problems: none' : 'Problems (/prompter has the details, which may quote your text):',
    ...tally(problems).map((line) => `- ${line}`),
  ].join('\n')
}

/** The version of the boot package beside the program that is running, which every dsh release shares. */
function hostVersion() {
  try {
    const manifest = findPackageJSON('@deepseek-ai/dsh-app-boot', realpathSync(process.argv[1]))
    return JSON.parse(readFileSync(manifest ?? '', 'utf8')).version
  } catch {
    return 'of an unknown version'
  }
}

/** @param {string | undefined} preset */
function presetLabel(preset) {
  if (preset === undefined) return 'none'
  return SHIPPED_PRESETS.includes(preset) ? preset : 'custom'
}

/** @param {Conversation} conversation */
function stateOf({ missingSeams, failed, complete }) {
  if (missingSeams.length > 0) return `off, demotion included: the host lacks ${missingSeams.join(', ')}`
  if (failed) return 'off until the next turn, after an internal error'
  return complete ? 'running, with no demotion: the preset has a complete system prompt' : 'running'
}

/** @param {Report['items'][number]} item */
function kindOf({ origin, state }) {
  return `${origin} ${state}`
}

/**
 * Each distinct line once, with its count where it repeats.
 * @param {string[]} lines
 */
function tally(lines) {
  const groups = [...Map.groupBy(lines, (line) => line)]
  return groups.map(([line, { length }]) => (length > 1 ? `${line} (${length})` : line))
}

/**
 * What kind of problem this is.
 * @param {object} config
 * @param {Problem} problem
 */
function describe(config, { subject, reason }) {
  if (subject === PACKAGE) return 'an internal error or an unrecognised host'
  if (subject === 'bootstrap') return 'a bootstrap turn was skipped'
  if (subject.endsWith('settings.yaml')) {
    const key = knownKey(config, reason.en.split(' ', 1)[0])
    return key ? `settings.yaml: a bad value at or under ${key}` : 'settings.yaml: an unknown key, or not readable'
  }
  return Object.hasOwn(REPLACED, subject) ? `a conflict with ${subject}` : 'a file, pin or prompt'
}

/**
 * The start of a key such as `pins.limit` or `prompts[2].every`, for as far as the names are ours.
 * @param {object} config
 * @param {string} key
 */
function knownKey(config, key) {
  const [, first = '', index = '', second = ''] = /^(\w+)(\[\d+\])?(?:\.(\w+))?/.exec(key) ?? []
  const inner = Object.getOwnPropertyDescriptor(config, first)?.value
  if (inner === undefined) return undefined
  return index === '' && Object.keys(Object(inner)).includes(second) ? `${first}.${second}` : first + index
}
