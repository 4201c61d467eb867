6 2 1
#pos neg
0 0 0 1 1 1
