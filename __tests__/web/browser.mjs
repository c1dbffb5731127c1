// Real Chromium on the real host's page.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'
import { startHost } from '../lab/index.mjs'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']
const READER = { locale: 'en-US', viewport: { width: 1280, height: 800 }, reducedMotion: 'reduce' }

function findChromium() {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)))
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path))
  if (!found) throw new Error('The page tests need Chromium: put it on PATH, or set CHROMIUM to its executable')
  return found
}

/** Starts a host with one workspace, and a browser. `options` are the lab's. */
export async function startSite(options) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] })
  const host = await startHost(options).catch(async (error) => {
    await browser.close()
    throw error
  })
  await host.api('workspace.create', { path: host.cwd })
  /** Exceptions that any page left uncaught. */
  const errors = []

  /** Opens the host's page as another user would. `prepare` is given the page before it loads. */
  async function visit({ prepare, ...context } = {}) {
    const page = await browser.newPage({ ...READER, ...context })
    page.setDefaultTimeout(60_000)
    page.on('pageerror', (error) => errors.push(error))
    const welcome = page.getByRole('button', { name: /^(Continue|继续)$/ })
    await page.addLocatorHandler(welcome, () => welcome.click())
    await prepare?.(page)
    await page.goto(host.url)
    // With no GPU, the host's blurs cost more than everything else in a test.
    await page.addStyleTag({ content: '* { backdrop-filter: none !important; filter: none !important }' })
    return page
  }

  return { host, errors, visit, close: () => Promise.all([browser.close(), host.close()]) }
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true })
export const tab = (scope, name) => scope.getByRole('tab', { name, exact: true })
export const textbox = (scope, name) => scope.getByRole('textbox', { name, exact: true })
export const region = (scope, name) => scope.getByRole('region', { name, exact: true })

export const radio = (scope, group, name) =>
  scope.getByRole('radiogroup', { name: group, exact: true }).getByRole('radio', { name, exact: true })

/** Opens our settings page, on the tab called `name`. */
export async function openSettings(page, name) {
  await button(page, /^(Settings|设置)$/).click()
  await button(page.getByRole('dialog'), /^(Guidance|指引)$/).click()
  await tab(page, name).click()
}

export async function save(page) {
  await button(page, 'Save').click()
  await page.getByText('Saved.', { exact: true }).waitFor()
}

/** Types a message or a command into the composer, and sends it. */
export async function submit(page, text) {
  await page.locator('textarea').first().fill(text)
  await button(page, /^(Send message|发送消息)$/).click()
}

/** Sends a message, waits for the model's last word on it, and returns the turn's last request. */
export async function say({ host }, page, text, { replies = [], children } = {}) {
  const answer = `Answer ${host.requests.length}.`
  host.model.script({ replies: [...replies, { text: answer }], children })
  await submit(page, text)
  await page.getByText(answer, { exact: true }).waitFor()
  return host.requests.findLast(({ child, compaction }) => !child && !compaction)
}

export async function newConversation(page) {
  await page.getByText('New Session', { exact: true }).first().click()
  await page.getByPlaceholder('Describe what you want to build').waitFor()
}

/** Text that would set `window.injected` if it were ever taken for markup. */
export const MARKUP = '<img src=x onerror="window.injected=true"> **{{ user.name }}**'
