// The core's answer about one assembly, kept so that an unchanged assembly needs no call.
import { blank } from '../adapter/assembly.mjs'

/** @import { Assembly, Section } from '../adapter/dsh.js' */

export class Placement {
  /** @type {{ name: string, text: string, blanked: Section | undefined }[]} */
  #sections
  #variables
  #variableCount

  /**
   * @param {Assembly} assembly
   * @param {number[]} kept the indexes of the sections that stay
   */
  constructor({ sections, variables }, kept) {
    const stays = new Set(kept)
    this.#sections = sections.map((section, index) => ({
      name: section.name,
      text: section.text,
      blanked: stays.has(index) ? undefined : blank(section),
    }))
    this.#variables = { ...variables }
    this.#variableCount = Object.keys(variables).length
  }

  /** @param {Assembly} assembly */
  answers({ sections, variables }) {
    const known = this.#sections
    if (sections.length !== known.length) return false
    for (let index = 0; index < known.length; index++) {
      const { name, text, blanked } = known[index]
      // A listener after ours may have written to a section that we handed out.
      if (sections[index].text !== text || sections[index].name !== name || blanked?.text) return false
    }
    let count = 0
    for (const name in variables) {
      if (variables[name] !== this.#variables[name]) return false
      count++
    }
    return count === this.#variableCount
  }

  /** @param {Section[]} sections */
  apply(sections) {
    return this.#sections.map(({ blanked }, index) => blanked ?? sections[index])
  }
}
