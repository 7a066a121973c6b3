import {finish} from '../../base/work.js';
import {type Poll, type WatchSpec, watch} from '../../slurm/live/watch.js';
import {type Listener, Player} from './player.js';

async function follow(polls: AsyncIterable<Poll>, player: Player, say: (lines: readonly string[]) => void) {
	for await (const {link, workload, remarks} of polls) {
		player.receivePoll(link, workload);
		say(remarks);
	}
}

/** A player that stands at the live cluster's present, and is told of every later poll. */
export async function attach(spec: WatchSpec, listener: Listener): Promise<Player> {
	const say = (lines: readonly string[]) => listener.tell({lines, failed: false, quit: false});
	const {first, later} = await watch(spec);
	const player = new Player(first.workload, listener);
	finish(player.debug.catchUp());
	player.receivePoll(first.link);
	say(first.remarks);
	// Nothing catches this, so a fault ends the thread, and the screen hears of it.
	follow(later, player, say);
	return player;
}
