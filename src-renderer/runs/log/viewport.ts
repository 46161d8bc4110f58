import { nextTick, onScopeDispose, ref, shallowRef, type Ref, type ShallowRef } from 'vue'
import { blockAbove, blockAfter, blockNear, BLOCK_BYTES, decode, isLast, lastBlock, type Block } from './blocks'
import type { Line } from './screen'
import type { LogSource } from './source'
import { styledLines } from './terminal'

/** How far beyond the view, in pixels, lines are kept ready. Twice as far away they are dropped. */
const MARGIN = 1200
const REPAINT_MS = 100
/** Browsers lay out nothing taller than some 16 million pixels. */
const TALLEST = 4_000_000
const PIXELS_PER_BYTE = 0.25
/** How far back a colour that still holds is looked for. */
const STYLE_REACH = 32 * 1024
/** Enough to fill most windows before they are painted. */
const SCREENFUL = { lines: 80, bytes: 1.5 * BLOCK_BYTES, blocks: 6 }

export interface DrawnBlock extends Block {
  lines: Line[]
}

export interface View {
  blocks: DrawnBlock[]
  /** Heights in pixels that stand for the rest of the log, in proportion to its bytes. */
  above: number
  below: number
  size: number
}

export interface Viewport {
  /** Undefined until the first read. */
  view: ShallowRef<View | undefined>
  following: Ref<boolean>
  error: Ref<unknown>
  /** The log may have grown. */
  refresh(): void
  /** The reader has scrolled, or the box has a new size. */
  onScroll(): void
  follow(): void
  /** Shows the block that begins at `start`, and in the middle of the view the first element that `selector` finds. */
  reveal(start: number, selector?: string): void
}

/** Joins neighbours of which nothing shows: a long progress bar would leave thousands of them in the page. */
function joinBlanks(blocks: DrawnBlock[]): DrawnBlock[] {
  const isBlank = ({ kind, lines, isOpen }: DrawnBlock): boolean => kind !== 'gap' && lines.length === 0 && !isOpen
  const joined: DrawnBlock[] = []
  for (const block of blocks) {
    const last = joined.at(-1)
    if (last && isBlank(last) && isBlank(block)) joined[joined.length - 1] = { ...last, end: block.end }
    else joined.push(block)
  }
  return joined
}

/**
 * Keeps the few blocks around what is in view in `scroller`, each an element with `data-start`. One loop makes every
 * change, a step at a time, so reads never race and no frame has much to do.
 */
export function useViewport(source: LogSource, scroller: Readonly<Ref<HTMLElement | null>>): Viewport {
  const view = shallowRef<View>()
  const following = ref(true)
  const error = ref<unknown>()
  let [isStale, isWanted, isWorking, isDisposed] = [true, false, false, false]
  let wantedPlace: { start: number; selector?: string } | undefined
  let knownTop = 0
  onScopeDispose(() => (isDisposed = true))

  const blocks = (): DrawnBlock[] => view.value?.blocks ?? []
  const scale = (): number => Math.min(PIXELS_PER_BYTE, TALLEST / source.keptBefore(source.size))

  /** Where an element is, from the top of the view. */
  function place(box: HTMLElement, selector: string): { top: number; bottom: number } | undefined {
    const rect = box.querySelector(selector)?.getBoundingClientRect()
    const { top } = box.getBoundingClientRect()
    return rect && { top: rect.top - top, bottom: rect.bottom - top }
  }
  const placeOf = (box: HTMLElement, { start }: Block): { top: number; bottom: number } =>
    place(box, `[data-start="${start}"]`) ?? { top: 0, bottom: 0 }

  function scrollTo(box: HTMLElement, top: number): void {
    // Even setting the same value would end a smooth scroll.
    if (Math.abs(box.scrollTop - top) >= 1) box.scrollTop = top
    knownTop = box.scrollTop
  }

  /** Tells the reader's scrolling from our own. */
  function noteScroll(box: HTMLElement): void {
    const isAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 2
    if (box.scrollTop < knownTop && !isAtEnd) following.value = false
    else if (box.scrollTop > knownTop && isAtEnd) following.value = true
    knownTop = box.scrollTop
  }

  async function draw(block: Block): Promise<DrawnBlock> {
    if (block.kind !== 'text') return { ...block, lines: [] }
    const { bytes } = await source.readBefore(block.start, STYLE_REACH)
    return { ...block, lines: styledLines(block.output, decode(bytes), block.after) }
  }

  /** Puts `next` in the page. Of the `staying` blocks, those far away go, and the rest keep their place in the view. */
  async function show(box: HTMLElement, wanted: DrawnBlock[], staying = blocks()): Promise<void> {
    const next = joinBlanks(wanted)
    noteScroll(box)
    const old = new Map(staying.map((block) => [block.start, placeOf(box, block)]))
    const isNear = ({ start }: Block): boolean => {
      const at = old.get(start)
      return !at || (at.bottom > -2 * MARGIN && at.top < box.clientHeight + 2 * MARGIN)
    }
    const kept = next.some(isNear) ? next.slice(next.findIndex(isNear), next.findLastIndex(isNear) + 1) : next
    const anchor = kept.find(({ start }) => old.has(start))
    const height = (from: number, to: number): number => (source.keptBefore(to) - source.keptBefore(from)) * scale()
    const { size } = source
    const last = kept.at(-1)
    // Short lines take more room than their bytes say. A reader who outran them would hit the bottom, and skip them.
    const leastBelow = last && last.end < size && !isLast(last) && !following.value ? 2 * MARGIN : 0
    view.value = {
      blocks: kept,
      above: height(0, kept[0]?.start ?? 0),
      below: Math.max(leastBelow, height(last?.end ?? 0, size)),
      size,
    }
    await nextTick()
    const shift = anchor ? placeOf(box, anchor).top - (old.get(anchor.start)?.top ?? 0) : 0
    scrollTo(box, following.value ? box.scrollHeight : box.scrollTop + shift)
  }

  function isScreenful(some: DrawnBlock[]): boolean {
    const total = (count: (block: DrawnBlock) => number): number => some.reduce((sum, block) => sum + count(block), 0)
    return (
      some.length >= SCREENFUL.blocks ||
      total(({ lines }) => lines.length) >= SCREENFUL.lines ||
      total(({ kind, start, end }) => (kind === 'text' ? end - start : 0)) >= SCREENFUL.bytes
    )
  }

  async function readUp(block: Block): Promise<DrawnBlock[]> {
    const read = [await draw(block)]
    for (let top = block; top.start > 0 && !isScreenful(read); read.unshift(await draw(top))) {
      top = await blockAbove(source, top)
    }
    return read
  }

  /** A screenful, and at least as far as `past`. */
  async function readDown(block: Block, past = 0): Promise<DrawnBlock[]> {
    const read = [await draw(block)]
    const wantsMore = (last: Block): boolean =>
      last.end < source.size && !isLast(last) && (last.end <= past || !isScreenful(read))
    for (let last = block; wantsMore(last); read.push(await draw(last))) {
      last = await blockAfter(source, last.end)
    }
    return read
  }

  async function extendDown(box: HTMLElement, last: Block): Promise<void> {
    const from = blocks().find(({ isOpen }) => isOpen)?.start ?? last.end
    const more = await readDown(await blockAfter(source, from), last.end)
    await show(box, [...blocks().filter(({ start }) => start < from), ...more])
  }

  async function jump(box: HTMLElement, block: Block, selector?: string): Promise<void> {
    await show(box, await readDown(block), [])
    const marked = selector === undefined ? undefined : place(box, selector)
    const top = marked ? marked.top - box.clientHeight / 2 : placeOf(box, block).top
    scrollTo(box, block.start === 0 && !marked ? 0 : box.scrollTop + top)
    // A log that fits has no end to jump to.
    if (box.scrollHeight <= box.clientHeight) following.value = true
  }

  /** Makes the one change that is most needed; false if none is. */
  async function step(box: HTMLElement): Promise<boolean> {
    noteScroll(box)
    const [first, last] = [blocks()[0], blocks().at(-1)]
    if (wantedPlace) {
      const { start, selector } = wantedPlace
      wantedPlace = undefined
      following.value = false
      await jump(box, await blockAfter(source, start), selector)
    } else if (!first || !last || (following.value && source.size - last.end > SCREENFUL.bytes)) {
      await show(box, source.size > 0 ? await readUp(await lastBlock(source)) : [])
      return source.size > 0
    } else if (following.value) {
      scrollTo(box, box.scrollHeight)
      if (last.end < source.size) await extendDown(box, last)
      else if (first.start > 0 && placeOf(box, first).top > -MARGIN) await extendUp(box, first)
      else return false
    } else {
      const [top, bottom] = [placeOf(box, first).top, placeOf(box, last).bottom - box.clientHeight]
      const far = box.clientHeight + MARGIN
      if (top > far || bottom < -far) {
        const kept =
          top > far ? box.scrollTop / scale() : source.keptBefore(last.end) - (bottom + box.clientHeight) / scale()
        await jump(box, await blockNear(source, source.offsetOfKept(Math.floor(kept))))
      } else if (first.start > 0 && top > -MARGIN) {
        await extendUp(box, first)
      } else if (last.end < source.size && bottom < MARGIN) {
        await extendDown(box, last)
      } else if (view.value?.size !== source.size) {
        await show(box, blocks())
      } else {
        return false
      }
    }
    return true
  }

  async function extendUp(box: HTMLElement, first: Block): Promise<void> {
    await show(box, [...(await readUp(await blockAbove(source, first))), ...blocks()])
  }

  async function work(): Promise<void> {
    isWanted = true
    if (isWorking) return
    isWorking = true
    try {
      while (isWanted && !isDisposed && scroller.value) {
        isWanted = false
        const sizeShown = view.value?.size
        if (isStale) {
          isStale = false
          await source.measure()
        }
        // A box that is not laid out has no edges to fill up to.
        if (!scroller.value?.clientHeight) break
        isWanted = (await step(scroller.value)) || isWanted
        error.value = undefined
        const hasGrown = sizeShown !== undefined && sizeShown !== source.size
        if (hasGrown) await new Promise((resolve) => setTimeout(resolve, REPAINT_MS))
      }
    } catch (cause) {
      error.value = cause
      // The size may be what could not be read, and a log of unknown size would pass for an empty one.
      isStale = true
    } finally {
      isWorking = false
    }
  }

  return {
    view,
    following,
    error,
    refresh() {
      isStale = true
      void work()
    },
    onScroll() {
      if (scroller.value) noteScroll(scroller.value)
      void work()
    },
    follow() {
      if (scroller.value) scrollTo(scroller.value, scroller.value.scrollHeight)
      following.value = true
      void work()
    },
    reveal(start, selector) {
      wantedPlace = { start, selector }
      void work()
    },
  }
}
