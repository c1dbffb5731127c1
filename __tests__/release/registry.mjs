// A read-only npm registry on loopback that serves a folder of tarballs.
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { run } from './support.mjs'

/** `downloads` lists the packages whose tarballs were fetched. */
export async function startRegistry(folder) {
  const routes = new Map()
  const downloads = []
  const server = createServer((request, response) => {
    const route = routes.get(request.url)
    if (route?.download) downloads.push(route.download)
    response.writeHead(route ? 200 : 404, { 'content-type': route?.download ? 'application/gzip' : 'application/json' })
    response.end(route?.body ?? '{}')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`

  for (const file of readdirSync(folder)) {
    const body = readFileSync(join(folder, file))
    const manifest = JSON.parse(await run('tar', ['-xzOf', file, 'package/package.json'], { cwd: folder }))
    const { name, version } = manifest
    const path = `/${name}/-/${file}`
    const dist = { tarball: url + path, integrity: `sha512-${createHash('sha512').update(body).digest('base64')}` }
    const now = new Date().toISOString()
    const packument = {
      name,
      'dist-tags': { latest: version },
      versions: { [version]: { ...manifest, dist } },
      time: { modified: now, [version]: now },
    }
    routes.set(`/${name}`, { body: JSON.stringify(packument) })
    routes.set(path, { body, download: name })
  }
  return { url, downloads, close: () => server.close() }
}
