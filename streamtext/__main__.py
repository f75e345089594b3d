from streamtext.cli import main

main()
