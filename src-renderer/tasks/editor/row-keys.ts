import { isEqual } from 'es-toolkit/predicate'

/** The key of each of `rows`: that of the same row among the `old`, wherever it was, else of the one that it replaces. */
export function rowKeys<Row>(rows: Row[], old: Row[], oldKeys: symbol[]): symbol[] {
  const free = new Set(old.keys())
  const take = (index: number | undefined): symbol | undefined =>
    index !== undefined && free.delete(index) ? oldKeys[index] : undefined
  return rows
    .map((row, index) => (isEqual(row, old[index]) ? take(index) : undefined))
    .map((key, index) => key ?? take([...free].find((was) => isEqual(rows[index], old[was]))))
    .map((key, index) => key ?? take(index) ?? Symbol())
}
