import assert from 'node:assert/strict'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { after, before, test } from 'node:test'
import { servePage } from '../src/host/adapter/web.mjs'
import { count } from './lab/index.mjs'
import * as ui from './web/browser.mjs'

let site

before(async () => {
  site = await ui.startSite()
})

after(() => site.close())

const isSaved = () => existsSync(join(site.host.home, 'prompter/settings.yaml'))

/** Posts to the host that this file started, whatever the headers claim. */
async function post(payload, headers) {
  const options = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } }
  const body = JSON.stringify({ type: 'client-request', rpcId: '1', method: 'call', payload })
  const [response] = await once(request(new URL('/dsh-prompter/call', site.host.url), options).end(body), 'response')
  const answer = await text(response)
  return { status: response.statusCode, ...(response.statusCode === 200 && JSON.parse(answer).result.value) }
}

test('a request from another origin or under another host name is refused', async () => {
  const { value } = await post({ method: 'load', input: {} }, { origin: new URL(site.host.url).origin })
  const save = { method: 'save', input: { draft: { demote: false }, revision: value.revision } }
  const foreign = [
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ host: 'other.example' }, 403],
    [{ host: 'other.example', origin: 'http://other.example' }, 403],
    [{ 'sec-fetch-site': 'cross-site' }, 403],
    [{ 'content-type': 'text/plain' }, 415],
  ]
  for (const [headers, status] of foreign) assert.deepEqual(await post(save, headers), { status })
  assert.equal(isSaved(), false)
})

test('a malformed call is answered with its fault', async () => {
  const deep = JSON.parse(`${'{"a":'.repeat(500)}1${'}'.repeat(500)}`)
  const cases = [
    [null, /does not know/],
    [{ method: 'constructor', input: {} }, /does not know/],
    [{ method: 'load' }, /does not know/],
    [{ method: 'save', input: { draft: [], revision: '' } }, /`draft` must be/],
    [{ method: 'save', input: { draft: deep, revision: '' } }, /`draft` must be/],
    [{ method: 'save', input: { draft: {}, revision: 1 } }, /`revision` must be text/],
    [{ method: 'addPin', input: { text: 'x'.repeat(2 ** 20 + 1) } }, /at most 1048576/],
    [{ method: 'previewFiles', input: { draft: {}, workspace: site.host.root } }, /is not a workspace/],
    [{ method: 'inventory', input: { draft: {}, preset: 'nonesuch' } }, /nonesuch/],
    [{ method: 'report', input: { sessionId: 'nonesuch' } }, /nonesuch/],
  ]
  for (const [payload, fault] of cases) assert.match((await post(payload)).error.en, fault)
  assert.equal(isSaved(), false)
})

test("a failed call or a fault in our page leaves the host's page working", async () => {
  const page = await site.visit()
  await page.route('**/dsh-prompter/call', (route) => route.abort())
  await ui.button(page, 'Settings').click()
  await ui.button(page, 'Guidance').click()
  await page.getByText('Could not reach the plugin.').waitFor()

  const nonsense = { ok: true, value: { value: { config: {}, problems: 7 } } }
  await page.route('**/dsh-prompter/call', (route) =>
    route.fulfill({ json: { type: 'server-response', rpcId: route.request().postDataJSON().rpcId, result: nonsense } }),
  )
  await ui.button(page, 'Try again').click()
  await page.getByText('dsh-prompter could not draw this').waitFor()
  await page.keyboard.press('Escape')
  assert.equal(count(await ui.say(site, page, 'Still there?'), 'Still there?'), 1)
  await page.close()
})

test("a page half that cannot mount leaves the host's page working", async () => {
  for (const [found, broken] of [
    ['"slots", "locale"', '"nonesuch", "locale"'],
    ['ctx.connection.rpc', 'ctx.connection.nonesuch.rpc'],
  ]) {
    const prepare = (page) =>
      page.route(/dsh-prompter.*client\.js/, async (route) => {
        const response = await route.fetch()
        await route.fulfill({ response, body: (await response.text()).replace(found, broken) })
      })
    const page = await site.visit({ prepare })
    await ui.button(page, 'Settings').click()
    await ui.button(page.getByRole('dialog'), 'Models').waitFor()
    assert.equal(await ui.button(page, 'Guidance').count(), 0)
    await page.close()
  }
})

test('on a simulated newer host, the page finds the fetch route and saves through it', async () => {
  let registered
  const scope = { effect: (start) => start(), connection: { fetch: { register: (route) => (registered = route) } } }
  servePage({ inject: (_services, run) => run(scope) }, post)

  const page = await site.visit()
  await page.route('**/dsh-prompter/call', async (route) => {
    const sent = route.request()
    if (new URL(sent.url()).pathname !== registered.path) return route.fulfill({ status: 405 })
    const init = { method: sent.method(), headers: sent.headers(), body: sent.postData() }
    const response = await registered.fetch(new Request(sent.url(), init))
    await route.fulfill({ status: response.status, body: await response.text() })
  })
  await ui.openSettings(page, 'Prompts')
  await page.getByRole('switch', { name: 'Skip bare acknowledgements' }).click()
  await ui.save(page)
  assert.equal(isSaved(), true)

  const form = new Request(site.host.url, { method: 'POST', body: '{"rpcId":"1"}' })
  assert.equal((await registered.fetch(form)).status, 415)
})
