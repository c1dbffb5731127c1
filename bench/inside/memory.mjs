// The host's memory in megabytes after a collection. `heap` is JavaScript's live objects, and `total` adds all that is
// resident outside the heap.
import { setTimeout as sleep } from 'node:timers/promises'
import { getHeapStatistics, setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

const MB = 1 << 20

export default async function memory() {
  setFlagsFromString('--expose-gc')
  const collect = runInNewContext('gc')
  // Native objects are freed by finalizers, which run after the collection that finds them.
  for (let round = 0; round < 3; round++) {
    collect({ type: 'major', execution: 'sync', flavor: 'last-resort' })
    await sleep(20)
  }
  const { used_heap_size: live, total_physical_size: resident } = getHeapStatistics()
  return { heap: live / MB, total: (process.memoryUsage.rss() - resident + live) / MB }
}
