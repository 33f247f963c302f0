import { REAL_FLUX } from './flux';
import { testKnownChanges, testRandomCommits } from './scenarios';

testKnownChanges(REAL_FLUX);
testRandomCommits(REAL_FLUX);
