// Changes to the assembly of the system prompt.
import assert from 'node:assert/strict'
import { onAgent, wrap } from './patching.mjs'

/** Changes what the plugin's prepended listener gets from `next()`. The first change registered is the outermost. */
function beforePlugin(ctx, change) {
  ctx.on('system-prompt/assemble', async (_assembly, context, next) => change(await next(), context))
}

const mapSections = (ctx, change) =>
  beforePlugin(ctx, (assembly) => ({ ...assembly, sections: assembly.sections.map(change) }))

/** Changes what `assemble()` makes of the waterfall's result. */
function afterPlugin(ctx, change) {
  const service = Object.getPrototypeOf(ctx.systemPrompt)
  wrap(service, 'assemble', async (assemble, context = {}) => change(await assemble(context), context))
}

/** Changes the assembly at the last moment before a step renders it. */
function beforeRendering(ctx, change) {
  onAgent(ctx, (agent) => wrap(agent, 'step', (step, assembly) => step(change(assembly, agent))))
}

/** The persona is a prefix, and a suffix that follows every other section. */
export function splitPersona(ctx) {
  beforePlugin(ctx, (assembly) => {
    const persona = assembly.sections.find((section) => section.name === 'deployment:persona')
    const [prefix, suffix = ''] = persona.text.split(/ (?=Your working directory)/)
    const sections = assembly.sections.map((section) =>
      section === persona ? { ...persona, name: 'deployment:persona-prefix', text: prefix } : section,
    )
    const last = { ...persona, name: 'deployment:persona-suffix', text: suffix, ...(persona.order && { order: 10200 }) }
    return { ...assembly, sections: [...sections, last] }
  })
}

/** The sections of MCP servers and of the SDK carry `interpolate: false`, and their braces are literal. */
export function literalSections(ctx) {
  mapSections(ctx, (section) => (/^(mcp:|tools:sdk)/.test(section.name) ? { ...section, interpolate: false } : section))
  beforeRendering(ctx, (assembly) => {
    const variables = { ...assembly.variables }
    const sections = assembly.sections.map((section, index) => {
      if (section.interpolate !== false) return section
      variables[`literal_${index}`] = section.text
      return { name: section.name, text: `{{literal_${index}}}` }
    })
    return { ...assembly, sections, variables }
  })
}

/** The waterfall has no `tools`, those it returns are ignored, and the step gets a copy of its result. */
export function toollessAssembly(ctx) {
  const declared = new WeakMap()
  beforePlugin(ctx, ({ tools, ...presentation }, context) => {
    declared.set(context, tools)
    return presentation
  })
  afterPlugin(ctx, (assembly, context) => ({ ...assembly, tools: declared.get(context) }))
}

/** A context that is still listed is read again, so an edit to its text is lost. */
export function rereadContexts(ctx) {
  const provided = new WeakMap()
  beforePlugin(ctx, (assembly, context) => {
    provided.set(context, new Map(assembly.contexts.map((entry) => [entry.name, { ...entry }])))
    return assembly
  })
  afterPlugin(ctx, (assembly, context) => ({
    ...assembly,
    contexts: assembly.contexts.map((entry) => provided.get(context)?.get(entry.name) ?? entry),
  }))
}

/**
 * Sections carry `order` and are fixed when `assemble()` returns. One that a conversation has been sent stays in force
 * while the assembly omits it, until it comes with empty text or is unregistered.
 */
export function admittedSections(ctx) {
  const registered = new WeakMap()
  const admitted = new WeakMap()
  beforePlugin(ctx, (assembly, { agent }) => {
    if (agent) registered.set(agent, new Set(assembly.sections.map((section) => section.name)))
    const sections = assembly.sections.map((section, index) => ({ ...section, order: (index + 1) * 100 }))
    return { ...assembly, sections }
  })
  afterPlugin(ctx, (assembly) => {
    for (const { name, order } of assembly.sections.length > 1 ? assembly.sections : []) {
      assert.ok(Number.isFinite(order), `the section ${name} has no order`)
    }
    return { ...assembly, sections: structuredClone(assembly.sections), variables: { ...assembly.variables } }
  })
  beforeRendering(ctx, (assembly, agent) => {
    const names = registered.get(agent)
    const retired = ({ name, wasRegistered }) => wasRegistered && !names.has(name)
    const sections = new Map(admitted.get(agent)?.filter((one) => !retired(one)).map((one) => [one.name, one]))
    for (const section of assembly.sections) {
      sections.set(section.name, { ...section, wasRegistered: names.has(section.name) })
    }
    admitted.set(agent, [...sections.values()].sort((a, b) => a.order - b.order))
    return { ...assembly, sections: admitted.get(agent) }
  })
}
