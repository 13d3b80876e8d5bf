type Test = (position: number) => Promise<boolean>;

/**
 * The least position above `failing` that passes, or `size` if none does, taking it that more never hurts. It tries
 * two at a time. Given a `firstStride`, it strides out from `failing` before it narrows down.
 */
export async function leastPassing(
  passes: Test,
  failing: number,
  size: number,
  firstStride = Infinity,
): Promise<number> {
  let [below, above] = [failing, size];
  for (let stride = firstStride; above - below > 1; stride *= 4) {
    const third = (above - below) / 3;
    const step = above === size ? Math.min(stride, third) : third;
    const probes = [
      ...new Set([1, 2].map((steps) => Math.min(above - 1, below + Math.max(steps, Math.round(steps * step))))),
    ];
    const results = await Promise.all(probes.map(passes));
    above = probes.find((_, index) => results[index]) ?? above;
    below = probes.findLast((probe) => probe < above) ?? below;
  }
  return above;
}

/** Waiting need not fall steadily with capacity, so the answer moves down while one of the next two below it passes. */
export async function settleAmongNeighbours(passes: Test, found: number): Promise<number> {
  for (let least = found; ; ) {
    const neighbours = [least - 2, least - 1].filter((position) => position >= 0);
    const results = await Promise.all(neighbours.map(passes));
    if (!results.includes(true)) return least;
    least = neighbours[results.indexOf(true)];
  }
}

/** The position of the lowest price, taking it that the price falls and then rises. It tries two at a time. */
export async function lowestBetween(
  priceAt: (position: number) => Promise<number>,
  first: number,
  last: number,
): Promise<number> {
  let best = { position: first, price: await priceAt(first) };
  for (let [low, high] = [first, last]; low < high; ) {
    const third = Math.floor((high - low) / 3);
    const probes = [low + third, high - third];
    const prices = await Promise.all(probes.map(priceAt));
    for (const [index, price] of prices.entries()) if (price < best.price) best = { position: probes[index], price };
    if (prices[0] <= prices[1]) high = probes[1] - 1;
    else low = probes[0] + 1;
  }
  return best.position;
}
