// What the model is given during the bootstrap turn: one sentence of system prompt, a shell and the editor.
import { assembleFor, blank, findCompleteSection } from '../adapter/assembly.mjs'
import {
  assemblesTools,
  Blocklist,
  filterTools,
  mountEditor,
  presentNatively,
  runsCode,
  schemasOf,
} from '../adapter/tools.mjs'

/** @import { Agent, Assembly, Dispose, Fiber, Section, ToolSchema } from '../adapter/dsh.js' */
/** @import { Prompter } from '../prompter.mjs' */

/** The host does not interpolate a variable's value, so a prompt with `{{` in it arrives as written. */
const VARIABLE = 'prompter_bootstrap'
const PROMPT = `{{${VARIABLE}}}`

export class Stage {
  unmounted = false

  #prompter
  #agent
  /** @type {Dispose[]} */
  #undo = []
  /** @type {Fiber[]} */
  #plugins = []

  /**
   * @param {Prompter} prompter
   * @param {Agent} agent
   */
  constructor(prompter, agent) {
    this.#prompter = prompter
    this.#agent = agent
  }

  /** Rejects unless a trial assembly shows exactly what the turn should have. */
  async set() {
    const agent = this.#agent
    const { ctx, config } = this.#prompter
    const tools = await this.#provideTools()
    await this.#uncomplete()

    const conversation = this.#prompter.conversationOf(agent)
    conversation.suspended = true
    const blocklist = new Blocklist(agent)
    this.#undo.push(
      () => (conversation.suspended = false),
      () => blocklist.set([]),
      agent.ctx.on(
        'system-prompt/assemble',
        async (_assembly, _context, next) => narrow(await next(), config.bootstrap.systemPrompt, tools),
        { prepend: true },
      ),
    )
    if (!(await assemblesTools(ctx))) blocklist.set(blocklist.tools().filter(({ name }) => !tools.includes(name)))

    const trial = await assembleFor(ctx, agent)
    check(trial.sections, trial.tools ?? schemasOf(ctx, agent), tools)
  }

  /** Undoes all that can be undone at once. */
  clear() {
    for (const undo of this.#undo.splice(0)) undo()
  }

  /** Undoes the rest, which the next turn must wait for. */
  async unmount() {
    await Promise.all(this.#plugins.splice(0).map((plugin) => plugin.dispose()))
    this.unmounted = true
  }

  async #provideTools() {
    const { ctx, native } = this.#prompter
    const available = schemasOf(ctx, this.#agent).map(({ name }) => name)
    const [shell, editor] = native.bootstrapTools(available)
    if (!available.includes(editor)) await mountEditor(this.#agent, this.#plugins)
    if (runsCode(ctx, this.#agent)) await presentNatively(this.#agent, this.#plugins)
    return [shell, editor]
  }

  /** A complete section would replace our prompt, unless the agent has a plain one of the same name. */
  async #uncomplete() {
    const agent = this.#agent
    const complete = await findCompleteSection(this.#prompter.ctx, { agent, scope: agent })
    if (complete) this.#undo.push(agent.ctx.get('systemPrompt').section({ name: complete.name, order: 0, text: '' }))
  }
}

/**
 * The prompt takes the persona's place, since the newest hosts would keep a section of our own in force afterwards.
 * @param {Assembly} assembly
 * @param {string} prompt
 * @param {string[]} tools
 * @returns {Assembly}
 */
function narrow(assembly, prompt, tools) {
  const { sections, variables } = assembly
  const persona = sections.find(({ name }) => name.startsWith('deployment:persona')) ?? sections[0]
  return {
    ...filterTools(assembly, ({ name }) => tools.includes(name)),
    sections: sections.map((section) =>
      section === persona ? { ...section, text: PROMPT, interpolate: true } : blank(section),
    ),
    contexts: [],
    variables: { ...variables, [VARIABLE]: prompt },
  }
}

/**
 * @param {Section[]} sections
 * @param {ToolSchema[]} tools
 * @param {string[]} wanted
 */
function check(sections, tools, wanted) {
  const offered = tools.map(({ name }) => name)
  const missing = wanted.find((name) => !offered.includes(name))
  if (missing) throw new Error(`it needs the \`${missing}\` tool, which this agent does not have`)
  const tool = offered.find((name) => !wanted.includes(name))
  if (tool) throw new Error(`the host cannot hide the \`${tool}\` tool from it`)
  const prompt = sections.flatMap(({ text, retire }) => (retire ? [] : [text])).join('')
  if (prompt !== PROMPT) throw new Error('another plugin replaces its system prompt')
}
