// The exports of the native addon.
export * from './conversation.js'
export * from './engine.js'
export * from './instructions.js'
export * from './pins.js'
export * from './roles.js'
export * from './settings.js'

export function version(): string
