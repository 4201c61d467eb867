6 2 1
# pos neg
pos pos pos neg neg neg
