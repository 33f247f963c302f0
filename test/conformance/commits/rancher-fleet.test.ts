import { REAL_RANCHER_FLEET } from './rancher-fleet';
import { testKnownChanges, testRandomCommits } from './scenarios';

testKnownChanges(REAL_RANCHER_FLEET);
testRandomCommits(REAL_RANCHER_FLEET);
