program regions
  use paradvise
  implicit none
  character(20) :: name = "solve"
  integer :: i
  do i = 1, 5
    if (i == 4) call paradvise_pause()
    if (i == 5) call paradvise_resume()
    call paradvise_region_begin(name)
    call paradvise_region_end("solve")
  end do
  print '(a)', "done"
end program
