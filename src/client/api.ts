import { createContext, useContext } from 'react'
import type { Answer, Api, Note } from '../host/web/api'
import type { Rpc } from './host'

export type Method = keyof Api
export type Input<M extends Method> = Parameters<Api[M]>[0]
export type Output<M extends Method> = Awaited<ReturnType<Api[M]>>
export type Call = <M extends Method>(method: M, input: Input<M>) => Promise<Answer<Output<M>>>

/** The plugin's own channel, then the shared one that replaces it on newer hosts. See host/adapter/web.mjs. */
const ROUTES = [
  ['/dsh-prompter', 'call'],
  ['/api', 'dsh-prompter/call'],
] as const

type Route = (typeof ROUTES)[number]

const unreachable = (error: unknown): Note => ({
  en: `Could not reach the plugin. Check that dsh is running and that this page is open on localhost. (${error})`,
  zh: `无法连接插件。请确认 dsh 正在运行，且本页面是通过 localhost 打开的。（${error}）`,
})

/** Returns the one way to call the plugin's host half. A call never rejects: a failure is its answer. */
export function connect(rpc: Rpc): Call {
  let route: Route | undefined

  // Probing with an empty call means that a save is never sent twice.
  async function findRoute(): Promise<Route> {
    let failure: unknown
    for (const candidate of ROUTES) {
      try {
        await rpc.call(candidate[0], candidate[1], {})
        return candidate
      } catch (error) {
        failure ??= error
      }
    }
    throw failure
  }

  return async (method, input) => {
    try {
      route ??= await findRoute()
      const { value } = await rpc.call(route[0], route[1], { method, input })
      return (value as Answer<never> | undefined) ?? { error: unreachable('no answer') }
    } catch (error) {
      return { error: unreachable(error) }
    }
  }
}

export const CallContext = createContext<Call>(async () => ({ error: unreachable('not connected') }))

export const useCall = () => useContext(CallContext)
