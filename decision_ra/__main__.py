from decision_ra.cli.app import main

main()
