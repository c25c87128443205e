from cicerone.cli import main

main()
