return Experience{}
