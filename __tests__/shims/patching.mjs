// The host's own packages still need their old interfaces, so a seam is changed for one caller only: the plugin.
import { getCallSites } from 'node:util'

const PLUMBING = /[\\/]__tests__[\\/]shims[\\/]|[\\/]@deepseek-ai[\\/]cordis[\\/]/
const PLUGIN = /[\\/]dist[\\/]host[\\/]/

function pluginIsCalling() {
  const caller = getCallSites(30).find(({ scriptName }) => scriptName && !PLUMBING.test(scriptName))
  return PLUGIN.test(caller?.scriptName ?? '')
}

function descriptorOf(object, key) {
  return object && (Object.getOwnPropertyDescriptor(object, key) ?? descriptorOf(Object.getPrototypeOf(object), key))
}

/** When the plugin reads `object[key]`, it gets `change(value, object)`. */
export function disguise(object, key, change) {
  const { get, value } = descriptorOf(object, key) ?? {}
  Object.defineProperty(object, key, {
    configurable: true,
    get() {
      const real = get ? get.call(this) : value
      return pluginIsCalling() ? change(real, this) : real
    },
  })
}

/** When the plugin calls `object[key]()`, it gets `change(result, object)`. */
export function disguiseResult(object, key, change) {
  disguise(object, key, (method, self) => (...args) => change(method.apply(self, args), self))
}

export const hide = (object, key) => disguise(object, key, () => undefined)

/** Every call of `object[key]` goes to `around(original, ...args)`. */
export function wrap(object, key, around) {
  const method = object[key]
  object[key] = function (...args) {
    return around((...passed) => method.apply(this, passed), ...args)
  }
}

export const onSession = (ctx, patch) => ctx.on('session/created', patch, { global: true, prepend: true })
export const onAgent = (ctx, patch) => ctx.on('agent/created', ({ agent }) => patch(agent), { prepend: true })
