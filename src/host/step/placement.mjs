// The core's answer about one assembly, kept so that an unchanged assembly needs no call.
import { blank } from '../adapter/assembly.mjs'

/** @import { Assembly, Section } from '../adapter/dsh.js' */

export class Placement {
  #names
  #texts
  #variables
  #kept

  /**
   * @param {Assembly} assembly
   * @param {number[]} kept the indexes of the sections that stay
   */
  constructor({ sections, variables }, kept) {
    this.#names = sections.map((section) => section.name)
    this.#texts = sections.map((section) => section.text)
    this.#variables = Object.entries(variables)
    this.#kept = sections.map(() => false)
    for (const index of kept) this.#kept[index] = true
  }

  /** @param {Assembly} assembly */
  answers({ sections, variables }) {
    return (
      sections.length === this.#names.length &&
      sections.every(({ name, text }, index) => text === this.#texts[index] && name === this.#names[index]) &&
      this.#variables.every(([name, value]) => variables[name] === value) &&
      Object.keys(variables).length === this.#variables.length
    )
  }

  /** @param {Section[]} sections */
  apply(sections) {
    return sections.map((section, index) => (this.#kept[index] ? section : blank(section)))
  }
}
