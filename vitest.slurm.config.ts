import {defineConfig} from 'vitest/config';

// These tests start real Slurm clusters, one file at a time.
export default defineConfig({
	test: {
		include: ['test/slurm/**/*.slurm.ts'],
		globalSetup: 'test/slurm/requirements.ts',
		fileParallelism: false,
		testTimeout: 180_000,
		hookTimeout: 120_000,
	},
});
