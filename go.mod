module semvote

go 1.26.8
