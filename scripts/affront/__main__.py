from affront.cli import main

main()
