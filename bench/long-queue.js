// Groups, sorts or filters 50,000 pending jobs as the dashboard does, a number of times.
// Prints the elapsed seconds of the slowest, and the MB in use.

import {Random} from '../source/base/random.js';
import {finish} from '../source/base/work.js';
import {Debugger} from '../source/debugger/debugger.js';
import {Viewer} from '../source/debugger/views/viewer.js';
import {JobBuilder} from '../source/model/job-builder.js';
import {demoWorkload} from '../source/workload/demo/demo.js';

const [action, times] = process.argv.slice(2);
const random = new Random(1);
const builder = new JobBuilder();
for (let id = 1; id <= 50_500; id++) {
	const profile = builder.profile({user: `user${random.integer(1, 300)}`, queue: 'normal'});
	const tasks = random.integer(8, 128);
	builder.add(id, profile, Math.floor(id / 100), 36_000, 3600 * random.integer(10, 24), tasks, tasks);
}
const debug = new Debugger({...demoWorkload(), jobs: builder.finish()}, {showsLog: false, print() {}, warn() {}});
finish(debug.execute('until 10m'));
const viewer = new Viewer(debug);
viewer.show({pending: 40, rounds: 20});
if (viewer.views('paused').pending.jobs < 50_000) throw new Error('fewer than 50,000 jobs pend');
while (action === 'sort' && viewer.list.view().table.by) viewer.list.arrange('group');

const filters = ['user12', 'wait > 2m && tasks >= 16', 'reason == NO_RESOURCE', 'normal'];
let slowest = 0;
for (let turn = 0; turn < Number(times); turn++) {
	const began = performance.now();
	if (action === 'filter') viewer.list.setFilter(filters[turn % filters.length]);
	else viewer.list.arrange(action);
	viewer.views('paused');
	slowest = Math.max(slowest, performance.now() - began);
}
console.log(slowest / 1000, process.memoryUsage.rss() / 2 ** 20);
