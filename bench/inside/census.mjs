// Counts the core's conversations: how many have run since the first call, and how many of those are not yet freed.
import { loadNative } from '../../src/host/native.mjs'

let conversations

export default function census() {
  conversations ??= watch(loadNative().Conversation.prototype)
  return { seen: conversations.length, held: conversations.filter((one) => one.deref()).length }
}

function watch(prototype) {
  const [references, known] = [[], new WeakSet()]
  const { plan } = prototype
  prototype.plan = function (...args) {
    if (!known.has(this)) references.push(new WeakRef(this))
    known.add(this)
    return plan.apply(this, args)
  }
  return references
}
