// Starts the plugin: one instance, whatever the number of rows that name the package.
import { mountBootstrap } from './bootstrap/index.mjs'
import { mountConflicts } from './conflicts.mjs'
import { mountInstructions } from './instructions/index.mjs'
import { instructionsService } from './instructions/scan.mjs'
import { loadNative } from './native.mjs'
import { mountPins } from './pins/index.mjs'
import { Pins } from './pins/store.mjs'
import { homes, Prompter } from './prompter.mjs'
import { mountCommand } from './report/command.mjs'
import { mountRoles } from './roles/index.mjs'
import { mountSettings } from './settings.mjs'
import { mountDelivery } from './step/delivery.mjs'
import { messageOf, warn } from './warn.mjs'
import { mountWeb } from './web/index.mjs'

/** @import { Context, Fiber } from './adapter/dsh.js' */

/** @typedef {{ ctx: Context, config: unknown, bundled: boolean }} Row */
/** @typedef {{ rows: Row[], running?: { row: Row, fiber: Fiber }, turn: Promise<void> }} Mounts */

export const NAME = 'prompter'

/** @type {WeakMap<Context, Mounts>} */
const hosts = new WeakMap()

/**
 * What is wrong with a row's config. With no binary nothing can be checked, and the host must still start.
 * @param {unknown} config
 * @returns {{ message: string }[]}
 */
export function checkRow(config) {
  try {
    const refused = loadNative().checkRow(homes(), config ?? null)
    return refused.map(({ subject, reason }) => ({ message: `${NAME}: ${subject}: ${reason.en}` }))
  } catch {
    return []
  }
}

/**
 * @param {Context} ctx
 * @param {unknown} config
 */
export function mountRow(ctx, config) {
  const mounts = hosts.get(ctx.root) ?? { rows: [], turn: Promise.resolve() }
  hosts.set(ctx.root, mounts)
  const row = { ctx, config: config ?? null, bundled: ctx.fiber.entry?.options.id === NAME }
  const elect = () => (mounts.turn = mounts.turn.then(() => runChosenRow(mounts)).catch(reportInactive))
  ctx.effect(() => {
    mounts.rows.push(row)
    return () => {
      mounts.rows = mounts.rows.filter((other) => other !== row)
      void elect()
    }
  })
  return elect()
}

/**
 * A row that the user inserted wins over the one that the package brings.
 * @param {Mounts} mounts
 */
async function runChosenRow(mounts) {
  const choose = () => mounts.rows.find((row) => !row.bundled) ?? mounts.rows[0]
  if (choose() === mounts.running?.row) return
  await mounts.running?.fiber.dispose()
  const row = choose()
  mounts.running = undefined
  if (!row) return
  const fiber = row.ctx.plugin({ name: NAME, apply: (/** @type {Context} */ ctx) => start(ctx, row) })
  mounts.running = { row, fiber }
  await fiber
}

/**
 * A throw here makes the host undo every registration, and {@link mountRow} reports it.
 * @param {Context} ctx
 * @param {Row} row
 */
function start(ctx, row) {
  const prompter = new Prompter(ctx, loadNative(), row.config)
  const settings = mountSettings(prompter)
  const pins = new Pins(prompter)
  const instructions = instructionsService(prompter)
  // Hooks run in this order: settings come before all that they configure, and roles filter what the others add.
  prompter.features = [
    mountDelivery(prompter),
    settings,
    mountConflicts(prompter),
    mountPins(prompter, pins),
    mountInstructions(prompter),
    mountRoles(prompter),
    mountBootstrap(prompter),
  ]
  ctx.provide('prompterInstructions', instructions)
  mountCommand(prompter)
  mountWeb(prompter, { settings, pins, instructions })
}

/** @param {unknown} error */
function reportInactive(error) {
  warn(`not running, so the host keeps its own full prompt: ${messageOf(error)}`)
}
