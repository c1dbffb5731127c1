// The platforms that get a prebuilt binary. The package.json in each one's folder under npm/ says who installs it.

/**
 * @typedef {object} Target
 * @property {string} triple
 * @property {string} [glibc] the oldest glibc that the binary may need
 * @property {boolean} [buildStd] conda-forge has no standard library for this triple, so it is compiled from source
 */

/** @type {Record<string, Target>} */
export const PLATFORMS = {
  'linux-x64-gnu': { triple: 'x86_64-unknown-linux-gnu', glibc: '2.17' },
  'linux-arm64-gnu': { triple: 'aarch64-unknown-linux-gnu', glibc: '2.17' },
  'win32-x64': { triple: 'x86_64-pc-windows-gnu', buildStd: true },
  'darwin-arm64': { triple: 'aarch64-apple-darwin' },
  'darwin-x64': { triple: 'x86_64-apple-darwin' },
  'linux-x64-musl': { triple: 'x86_64-unknown-linux-musl', buildStd: true },
  'linux-arm64-musl': { triple: 'aarch64-unknown-linux-musl', buildStd: true },
}
