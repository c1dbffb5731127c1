// Builds the Rust core for this machine into npm/<platform>/. Usage: node scripts/build-native.mjs [--debug]
import { parseArgs } from 'node:util'
import { PLATFORM } from '../src/host/native.mjs'
import { buildAddon } from './release/cargo.mjs'

try {
  const { values } = parseArgs({ options: { debug: { type: 'boolean' } } })
  buildAddon(PLATFORM, ['build', ...(values.debug ? [] : ['--release'])])
} catch (error) {
  console.error(`build:native: ${error instanceof Error ? error.message : error}`)
  process.exitCode = 1
}
