type Listener = (doing: 'Reading' | 'Replaying', done: number, total: number | undefined) => void;

/** Long loops tell this how far they are, in bytes or in jobs. Only a headless command on a terminal listens. */
export const activity: {listener?: Listener} = {listener: undefined};
