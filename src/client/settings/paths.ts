/** Where a setting is: `['prompts', 2, 'every']`. */
export type Path = readonly (string | number)[]

export const getAt = (value: unknown, path: Path): unknown =>
  path.reduce((parent, step) => (parent == null ? undefined : Reflect.get(parent, step)), value)

/** A copy of `value` with `leaf` at `path`. Whatever is off the path keeps its identity. */
export function withAt<Value>(value: Value, [step, ...rest]: Path, leaf: unknown): Value {
  if (step === undefined) return leaf as Value
  const child = withAt(getAt(value, [step]), rest, leaf)
  return (Array.isArray(value) ? value.with(Number(step), child) : { ...value, [step]: child }) as Value
}

/** The key by which the engine names a setting: `prompts[2].every`. */
export const keyOf = (path: Path) =>
  path.map((step, depth) => (typeof step === 'number' ? `[${step}]` : depth ? `.${step}` : step)).join('')

/** Whether `key` names the setting at `path` or a part of it. */
export function isWithin(key: string, path: Path) {
  const outer = keyOf(path)
  return key === outer || key.startsWith(`${outer}.`) || key.startsWith(`${outer}[`)
}

export const isSame = (one: unknown, other: unknown) => one === other || JSON.stringify(one) === JSON.stringify(other)
